"""Describes what the manual shows. `python -m tests.released.surface NAME` records a release.

A record is never edited: later releases must offer all that it lists. The manual leaves the list
of flags to `--help`, so every flag counts as shown.
"""

import importlib
import inspect
import json
import pkgutil
import sys
from pathlib import Path

import mcmemnet
from launch import _flags
from mcmemnet.server.app import app_of

COMMANDS = {
    "ask": "Flags",
    "baseline": "Options",
    "evaluate": "Flags",
    "export": "Flags",
    "make_questions": "MakeOptions",
    "predict": "Flags",
    "reproduce": "Options",
    "serve": "Flags",
    "sweep": "Options",
    "train": "Config",
}
IN_THE_MANUAL = {
    "mcmemnet": "Config Question UserError as_dataset compare train Library.open Library.ask "
    "Library.ask_all Library.ask_each Library.refresh Reader.load Reader.pretrained Reader.answer "
    "Reader.answer_all",
    "mcmemnet.evaluation.paired": "compare compare_gains",
    "mcmemnet.models": "EndToEnd MemoryModel SpanReader.pretrained scores",
    "mcmemnet.models.base": "kept_for_scores",
    "mcmemnet.ragged": "windows",
    "mcmemnet.text.finder": "find_candidates",
}
RUNS = [
    "--target=questions.csv",
    "--flagfile=cnn55k.flags",
    "--flagfile=demo.flags --seed=2",
    "--flagfile=choice.flags",
    "--flagfile=paper.flags --target=data/q.jsonl --word_vectors=v.txt --chapters=8",
    "--flagfile=match.flags --target=q.csv --source=self --transfer=joint --without=coverage",
    "--flagfile=reread.flags --target=q.csv --columns=answer=Label --terms=t.txt",
    "--flagfile=reread.flags --target=q.csv --encoder=a/b --reread_below=0.5",
    "--flagfile=span.flags --target=q.csv --always_answer --target_size=256",
    "--model=end_to_end --target=q.csv --hops=2 --tied --split_seed=3 --order=random",
]


def flags_of(command):
    options = getattr(importlib.import_module(f"launch.{command}"), COMMANDS[command])
    fields, flags = options.__dataclass_fields__, _flags.define(options)
    return {
        name: {
            "type": flags[name].flag_type(),
            "default": flags[name].default,
            "choices": list(fields[name].metadata["choices"]),
        }
        for name in flags
    }


def described(path):
    """Returns a number's value, or a callable's arguments, with "*" before keyword-only ones."""
    value = pkgutil.resolve_name(path)
    if isinstance(value, int | float):
        return value
    if inspect.isclass(value) and issubclass(value, Exception) or "[" in repr(value):
        return None
    function = value.__init__ if inspect.isclass(value) else value
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + name + "=" * (each.default is not each.empty)
        for name, each in inspect.signature(function).parameters.items()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def routes():
    """Returns each route, with the fields of its request and whether they are needed."""
    described = app_of(None, None)._app.openapi()

    def fields(route):
        body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
        name = body.get("schema", {}).get("$ref", "").rpartition("/")[2]
        schema = described["components"]["schemas"].get(name, {})
        sent = {each: each in schema.get("required", ()) for each in schema.get("properties", ())}
        return sent | {each["name"]: each["required"] for each in route.get("parameters", ())}

    return {
        f"{method.upper()} {path}": fields(route)
        for path, methods in described["paths"].items()
        for method, route in methods.items()
    }


def default_folder(flags):
    return _flags.parse(mcmemnet.Config, flags.split()).folder.as_posix()


def main(name):
    names = IN_THE_MANUAL
    paths = [f"{module}:{each}" for module in names for each in names[module].split()]
    record = {
        "flags": {command: flags_of(command) for command in COMMANDS},
        "flag_files": sorted(path.name for path in _flags.SHIPPED.glob("*.flags")),
        "names": {path: described(path) for path in paths},
        "routes": routes(),
        "folders": {flags: default_folder(flags) for flags in RUNS},
    }
    Path(__file__).with_name(f"{name}.json").write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
