"""Downloads one file with TFDS's download manager, and explains its failures."""

import logging
import sys
from pathlib import Path

import requests
import tensorflow_datasets as tfds

from mcmemnet.core.errors import UserError
from mcmemnet.files.walk import is_web_page
from mcmemnet.files.writing import PARTIAL, remove

_TIMEOUT_SECONDS = 30
_log = logging.getLogger("mcmemnet")


def download(url: str, path: Path) -> None:
    """Makes the file appear at `path` whole, or not at all. The caller must hold a lock on it."""
    failed = f"Could not download {path.name} from {url}"
    try:
        # TFDS sets no timeout, and would retry for minutes on a machine without a network.
        requests.head(url, timeout=_TIMEOUT_SECONDS)
        fetched = _fetch(url, path)
        if is_web_page(fetched):
            raise ValueError(f"{fetched} is HTML.")
        fetched.replace(path)
    except tfds.download.DownloadError as error:
        raise UserError(f"{failed}: the link is dead or closed. {error}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise UserError(f"{failed}: it was truncated on the way. Try again.") from error
    except requests.RequestException as error:
        raise UserError(f"{failed}: the link is dead, or the network is down.") from error
    except ValueError as error:  # TFDS raises it for a page of Drive's that has no form.
        raise UserError(
            f"{failed}: the host sent a web page instead, probably a quota or virus-scan notice."
        ) from error
    except KeyboardInterrupt:
        # TFDS downloads in a thread that can't be stopped, and that Python waits for.
        raise KeyboardInterrupt("Press Ctrl-C again to abandon the download.") from None
    finally:
        for leftover in path.parent.glob(f"{PARTIAL}*-{path.name}"):
            remove(leftover)


def _fetch(url: str, path: Path) -> Path:
    _log.info("Downloading %s.", path.name)
    manager = tfds.download.DownloadManager(
        download_dir=path.with_name(f"{PARTIAL}download-{path.name}"), force_download=True
    )
    if not (_log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        return Path(manager.download(url))
    tfds.enable_progress_bar()  # Our commands turn TFDS's bars off, as they draw the others.
    try:
        return Path(manager.download(url))
    finally:
        tfds.disable_progress_bar()
