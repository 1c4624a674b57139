"""Flags, names, routes and folder names of the release that programs may rely on."""

import json
from pathlib import Path

import pytest

from launch import _flags
from mcmemnet.models.registry import SPECS, models_with
from tests.released import surface

HERE = Path(__file__).parent
NOW_NEEDED = {("PUT /api/labels/{id}", "version"), ("DELETE /api/labels/{id}", "version")}
"""Fields that a release let a caller leave out. The changelog has an upgrade step for each."""

NEW_DEFAULTS = {"trained_blocks": 5}
EARLIER_SPAN_RATE = " --learning_rate=0.0001"
"""The span reader's defaults have changed, with an upgrade step in the changelog."""


@pytest.fixture(params=sorted(HERE.glob("*.json")), ids=lambda path: path.stem)
def release(request):
    return json.loads(request.param.read_text())


def test_every_flag_keeps_its_type_default_and_choices(release):
    for command, flags in release["flags"].items():
        today = surface.flags_of(command)
        for name, was in flags.items():
            now, flag = today[name], f"{command} --{name}"
            if now["default"] is None and was["default"] and models_with(name):
                now["default"] = SPECS[models_with(name)[0]].default(name)  # It moved to the model.
            default = NEW_DEFAULTS.get(name, was["default"])
            assert (now["type"], now["default"]) == (was["type"], default), flag
            assert not now["choices"] or set(was["choices"]) <= set(now["choices"]), flag
    assert all((_flags.SHIPPED / name).is_file() for name in release["flag_files"])


def test_every_name_keeps_its_value_or_its_arguments(release):
    for path, was in release["names"].items():
        now = surface.described(path)
        if not isinstance(was, list):
            assert now == was, path
            continue
        by_position = [name.rstrip("=") for name in was if name[0] != "*"]
        assert [name.rstrip("=") for name in now[: len(by_position)]] == by_position, path
        assert {name.strip("*=") for name in was} <= {name.strip("*=") for name in now}, path
        needed, needs = ({n.strip("*") for n in names if n[-1] != "="} for names in (was, now))
        assert needs <= needed, path


def test_a_command_finds_the_run_folder_that_it_began(release):
    folders = release["folders"]
    upgraded = {flags: flags + EARLIER_SPAN_RATE * ("span" in flags) for flags in folders}
    assert {flags: surface.default_folder(upgraded[flags]) for flags in folders} == folders


def test_every_route_takes_its_fields_and_needs_no_more(release):
    today = surface.routes()
    for route, was in release["routes"].items():
        assert set(was) <= set(today[route]), route
        needs = {(route, name) for name, needed in today[route].items() if needed}
        assert all(was.get(name) for _, name in needs - NOW_NEEDED), route
