"""The `mcmemnet` command: `mcmemnet ask` is `python -m launch.ask`, and so on."""

import difflib
import runpy
import sys
from importlib import metadata

COMMANDS = {
    "With your documents": {
        "ask": "Ask a folder, or fill a table with a row for each document.",
        "serve": "Do the same in a browser, correct the answers, and offer a JSON API.",
        "evaluate": "Score a reader or a table against answers that you know.",
        "predict": "Answer questions about passages that you give.",
    },
    "Training": {
        "train": "Train a reader, or go on with an interrupted run.",
        "export": "Write a reader as a SavedModel.",
        "make_questions": "Make cloze questions of articles.",
    },
    "Research": {
        "reproduce": "Rerun the paper's tables and figure, and test its claims.",
        "sweep": "Train every point of a grid, and pick the best on validation.",
        "baseline": "Score a method that needs no training.",
    },
}
NAMES = [name for group in COMMANDS.values() for name in group]


def main() -> None:
    command, *flags = sys.argv[1:] or ["--help"]
    if command == "help" and flags:
        command, flags = flags[0], ["--help"]
    if command in ("--help", "-h", "help"):
        print(_listing())
    elif command == "--version":
        print(f"mcmemnet {metadata.version('mcmemnet')}")
    elif command in NAMES:
        sys.argv[1:] = flags
        runpy.run_module(f"launch.{command}", run_name="__main__", alter_sys=True)
    else:
        likely = difflib.get_close_matches(command, NAMES, n=1)
        advice = f"Did you mean {likely[0]}?" if likely else f"Begin with {', '.join(NAMES)}."
        print(f"Error: {command!r} is not a command. {advice}", file=sys.stderr)
        sys.exit(2)


def _listing() -> str:
    lines = ["Usage: mcmemnet COMMAND --flag=value ..."]
    for title, group in COMMANDS.items():
        lines += ["", f"{title}:", *(f"  {name:16}{purpose}" for name, purpose in group.items())]
    return "\n".join([*lines, "", "`mcmemnet COMMAND --help` lists a command's flags."])


if __name__ == "__main__":
    main()
