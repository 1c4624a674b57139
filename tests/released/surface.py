"""Describes what programs can rely on. `python -m tests.released.surface NAME` records a release.

A record is never edited: later releases must offer all that it lists.
"""

import importlib
import inspect
import json
import pkgutil
import sys
from pathlib import Path

import mcmemnet
from launch import _flags

COMMANDS = {
    "baseline": "Options",
    "evaluate": "Flags",
    "export": "Flags",
    "make_questions": "MakeOptions",
    "predict": "Flags",
    "reproduce": "Options",
    "sweep": "Options",
    "train": "Config",
}
EXPORTING = ("", ".baselines", ".data", ".layers", ".models", "_datasets")
IN_THE_MANUAL = {
    "mcmemnet.evaluation.outcomes": "Outcomes",
    "mcmemnet.evaluation.paired": "compare compare_gains mean_accuracy Comparison MeanAccuracy",
    "mcmemnet.models.base": "kept_for_scores memory_candidates scores MemoryModel",
    "mcmemnet.options": "DataOptions",
    "mcmemnet.ragged": "MASKED any_of counts logsumexp pad pair_key positions ranges search "
    "softmax starts take where windows",
    "mcmemnet.text.finder": "find_candidates",
    "mcmemnet.text.vocabulary": "PADDING UNKNOWN BLANK OTHER_ENTITY FIRST_CANDIDATE FIRST_WORD "
    "Vocabulary",
}
METHODS = ("Reader.load", "Reader.answer", "Reader.answer_all", "Answer.to_dict")
RUNS = [
    "--target=questions.csv",
    "--flagfile=cnn55k.flags",
    "--flagfile=demo.flags --seed=2",
    "--flagfile=choice.flags",
    "--flagfile=paper.flags --target=data/q.jsonl --word_vectors=v.txt --chapters=8",
    "--flagfile=match.flags --target=q.csv --source=self --transfer=joint --without=coverage",
    "--flagfile=reread.flags --target=q.csv --columns=answer=Label --terms=t.txt",
    "--flagfile=reread.flags --target=q.csv --encoder=a/b --reread_below=0.5",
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


def default_folder(flags):
    return _flags.parse(mcmemnet.Config, flags.split()).folder.as_posix()


def main(name):
    modules = [f"mcmemnet{suffix}" for suffix in EXPORTING]
    names = {module: importlib.import_module(module).__all__ for module in modules}
    names |= {module: listed.split() for module, listed in IN_THE_MANUAL.items()}
    paths = [f"{module}:{name}" for module in names for name in names[module]]
    record = {
        "flags": {command: flags_of(command) for command in COMMANDS},
        "flag_files": sorted(path.name for path in _flags.SHIPPED.glob("*.flags")),
        "names": {path: described(path) for path in [*paths, *(f"mcmemnet:{m}" for m in METHODS)]},
        "folders": {flags: default_folder(flags) for flags in RUNS},
    }
    Path(__file__).with_name(f"{name}.json").write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
