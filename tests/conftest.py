import gc
import logging
import os
import shutil
from pathlib import Path

import filelock
import hypothesis
import pytest

import mcmemnet
from launch._command import ENVIRONMENT
from mcmemnet.models.registry import SPECS

os.environ.update(ENVIRONMENT)
# Tracing makes millions of objects that stay, and the collector would keep walking them.
gc.set_threshold(50_000, 20, 10)
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def data_dir(tmp_path_factory):
    """Keeps prepared datasets, caches and reviews out of the home folder."""
    folder = tmp_path_factory.mktemp("data_dir")
    os.environ["TFDS_DATA_DIR"] = str(folder)
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("user_data"))
    return folder


@pytest.fixture(autouse=True)
def _plain_logger():
    """Undoes what a command run in this process did to the logger."""
    yield
    logger = logging.getLogger("mcmemnet")
    logger.setLevel(logging.NOTSET)
    logger.handlers, logger.propagate = [], True


@pytest.fixture(scope="session")
def model_hub():
    """Outside CI, skips a test that needs Hugging Face when that is out of reach."""
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(SPECS["reread"].default("encoder"), "config.json")
    except OSError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no model hub: {error}")


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which can't be distributed with the project."""
    folder = os.environ.get("MCMEMNET_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("MCMEMNET_CORPORA does not name a folder of real corpora")
    return Path(folder)


def _train(model, folder, tmp_path_factory):
    small = {"target_size": 300, "embedding_size": 16, "epochs": 2, "download": False}
    if model == "reread":
        from tests import tiny_encoder

        small["encoder"] = tiny_encoder.write(tmp_path_factory.mktemp("encoder"))
    mcmemnet.train(mcmemnet.Config(target="demo_news/target", model=model, workdir=folder, **small))


@pytest.fixture(scope="session")
def trained_run(tmp_path_factory):
    """Returns a function from a `--model` name to a small, finished run folder. Don't alter it."""

    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(model):
        run = shared / "trained" / model
        with filelock.FileLock(shared / f"{model}.lock"):  # Test processes train it once in all.
            if not (run / "results.json").exists():
                _train(model, run, tmp_path_factory)
        return run

    return folder


@pytest.fixture
def dask_cluster():
    """One worker, in a process of its own, that listens on loopback only."""
    import distributed

    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # The shell is the same engine without the rest of the browser, and takes half the time.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as driver:
        # Chromium's sandbox refuses to run as root.
        launched = driver.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=os.getuid() != 0,
            args=["--disable-gpu", "--disable-software-rasterizer"],  # Emulating one is slow.
        )
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def open_in_browser(browser):
    """Returns a function from a page's path to its tab in Chromium, which lists its `requested`."""

    def opened(path):
        tab = browser.new_page(offline=True)
        tab.requested = []
        tab.on("request", lambda request: tab.requested.append(request.url))
        tab.goto(path.as_uri())
        return tab

    return opened
