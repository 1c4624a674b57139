"""Finds or downloads the official files, and keeps track of which copy was used."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

import filelock

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import sha256
from mcmemnet_datasets.download import download


@dataclasses.dataclass(frozen=True)
class Source:
    """An official file.

    Attributes:
        name: What to call it in the manual folder. The name that ends its URL will do too.
        url: Where to download it.
        sha256: The hash of the official copy.
        page: Where a person can find it.
        if_absent: The warning with which to go on without it; "" if it is needed.
    """

    name: str
    url: str
    sha256: str
    page: str
    if_absent: str = ""


@dataclasses.dataclass(frozen=True)
class SourceFolders:
    """The two folders that hold source files. A file in `manual` wins over a download."""

    manual: Path
    downloads: Path
    may_download: bool

    @classmethod
    def under(cls, folder: Path, manual: str | Path | None, may_download: bool) -> "SourceFolders":
        """Returns the folders, given TFDS's folder for downloads and any `manual_dir`."""
        manual = Path(manual or folder / "manual").expanduser()
        return cls(manual, folder / "mcmemnet", may_download)

    def gather(
        self, sources: Sequence[Source]
    ) -> tuple[dict[str, Path], dict[str, str], list[str]]:
        """Returns the sources' paths and hashes by name, and warnings about them."""
        files, hashes, warnings = {}, {}, []
        for source in sources:
            try:
                files[source.name] = self._in_manual_folder(source) or self._download(source)
            except UserError as error:
                if not source.if_absent:
                    raise UserError(f"{error}\n{self.instructions(sources)}") from error
                warnings.append(source.if_absent)
                continue
            hashes[source.name] = digest = sha256(files[source.name])
            if digest != source.sha256:
                warnings.append(
                    f"{source.name} is not the official file (its SHA-256 is {digest}), so results "
                    "on it can't be compared with published ones."
                )
        return files, hashes, warnings

    def check_same(
        self, sources: Sequence[Source], hashes: Mapping[str, str], prepared: Path
    ) -> None:
        """Refuses prepared data if the manual folder now holds other files than it came from."""
        for source in sources:
            path = self._in_manual_folder(source)
            if path and sha256(path) != hashes.get(source.name):
                raise UserError(
                    f"{prepared} was prepared earlier, and not from {path}: the recorded SHA-256 "
                    f"is {hashes.get(source.name, 'missing')}. To use this different file, pass "
                    "another --data_dir, or delete that folder."
                )

    def discard_unofficial(self, sources: Sequence[Source]) -> None:
        """Deletes our own downloads that may be at fault, so that the next run tries afresh."""
        for source in sources:
            path = self.downloads / source.name
            if path.exists() and sha256(path) != source.sha256:
                path.unlink()

    def instructions(self, sources: Sequence[Source]) -> str:
        names = ", ".join(source.name for source in sources)
        return (
            f"Get {names} from {sources[0].page} and put {'them' if sources[1:] else 'it'} in "
            f"{self.manual}, or in another folder that you pass as --manual_dir."
        )

    def _in_manual_folder(self, source: Source) -> Path | None:
        paths = (self.manual / name for name in (source.name, source.url.rpartition("/")[2]))
        return next((path for path in paths if path.is_file()), None)

    def _download(self, source: Source) -> Path:
        path = self.downloads / source.name
        if path.exists():
            return path
        if not self.may_download:
            raise UserError(f"{source.name} is not in {self.manual}, and --nodownload is set.")
        with filelock.FileLock(self.downloads / f".{source.name}.lock"):  # Subsets share a file.
            if not path.exists():
                download(source.url, path)
        return path
