"""The manual names only pages, headings, images, files and flags that exist."""

import dataclasses
import importlib
import re
import typing

import pytest

from tests.manual.pages import PAGES, ROOT, blocks, prose

TF_SERVING_FLAGS = {"model_base_path", "enable_batching", "batching_parameters_file"}


def links(page):
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        path = PAGES[page].parent / name if name else PAGES[page]
        assert path.exists(), link
        assert not anchor or anchor in anchors(path.name), link


def test_the_readme_lists_every_page_and_every_image_is_shown():
    assert {f"docs/{page}" for page in PAGES if page != "README.md"} <= set(links("README.md"))
    shown = {link for page in PAGES for link in links(page)}
    assert {f"images/{path.name}" for path in ROOT.glob("docs/images/*")} <= {
        link.removeprefix("docs/") for link in shown
    }


@pytest.mark.parametrize("page", PAGES)
def test_commands_stand_only_in_blocks_that_are_run(page):
    assert {language for language, _ in blocks(page)} <= {"sh", "python", "csv", "json", "text"}
    assert not re.findall(r"`(?:python|pip|curl) [^`]*`", prose(page))


def test_the_flags_in_the_prose_exist():
    known = {"help", "flagfile", *TF_SERVING_FLAGS}
    for path in [*ROOT.glob("launch/[a-z]*.py"), ROOT / "benchmarks/server_teaching.py"]:
        main = importlib.import_module(f"{path.parent.name}.{path.stem}").main
        options = next(iter(typing.get_type_hints(main).values()))
        known |= {no + field.name for field in dataclasses.fields(options) for no in ("", "no")}
    for page in PAGES:
        assert set(re.findall(r"[` ]--(\w+)", prose(page))) <= known, page


def test_the_source_files_in_the_prose_exist():
    folders = ROOT, ROOT / "mcmemnet"
    for name in re.findall(r"`([\w/]+(?:\.py|/))`", prose("extending.md")):
        assert any((folder / name).exists() for folder in folders), name
