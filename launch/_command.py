"""What every command does around its one library call."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, TextIO

from launch import _flags
from mcmemnet.core.errors import UserError

ENVIRONMENT = {
    "KERAS_BACKEND": "tensorflow",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # oneDNN builds a kernel for each new shape, and ragged batches rarely repeat one.
    "TF_ENABLE_ONEDNN_OPTS": "0",
    # Ops are small: sharing one among threads costs more than running several side by side.
    "TF_NUM_INTRAOP_THREADS": "1",
    "NO_GCE_CHECK": "true",
}


def run(
    main: Callable[[_flags.OptionsT], None],
    options: type[_flags.OptionsT],
    arguments: Sequence[str] | None = None,
) -> None:
    """Calls `main` with the parsed flags. A user's mistake exits with status 2.

    `main` imports what needs TensorFlow itself, so that help and flag errors don't wait for it.
    """
    arguments = sys.argv[1:] if arguments is None else arguments
    if {"--help", "-h", "--helpfull"} & set(arguments):
        print(sys.modules[main.__module__].__doc__)
        print(_flags.define(options).get_help(include_special_flags=False).split(":", 1)[1])
        print("  --flagfile: A file of flags, one a line: yours, or one that ships.")
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # The locale's encoding may lack a user's letters.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    _log_to_stderr()
    try:
        parsed = _flags.parse(options, arguments)
        spec = getattr(parsed, "spec", None)  # Of a command that runs a model.
        for name, value in (ENVIRONMENT | (spec.environment if spec else {})).items():
            os.environ.setdefault(name, value)
        main(parsed)
    except BrokenPipeError:  # The reader of our output, such as `head`, has seen enough.
        discard(sys.stdout)
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt as interrupt:
        print(f"Interrupted. {interrupt}", file=sys.stderr)
        sys.exit(130)


def discard(stream: TextIO) -> None:
    """Makes writing to a stream that nobody reads any longer succeed, and do nothing."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_json(value: Any) -> None:
    """Prints one result as one line of stdout."""
    print(json.dumps(value, ensure_ascii=False), flush=True)


class _AboveProgressBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        try:
            tqdm.write(prefix + record.getMessage(), file=sys.stderr)
        except BrokenPipeError:  # Stopping here would leave the work undone, with status 0.
            discard(sys.stderr)


def _log_to_stderr() -> None:
    logger = logging.getLogger("mcmemnet")
    logger.setLevel(logging.INFO)
    logger.handlers = [_AboveProgressBar()]
    logger.propagate = False
