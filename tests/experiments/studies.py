"""Small studies on invented data."""

from launch import _flags
from launch import reproduce as command
from tests import invented


def write_inputs(folder):
    """Returns the flags of a study of them."""
    small = ("--embedding_size=8", "--epochs=2", "--batch_size=8", "--min_count=2")
    return [
        f"--target={invented.write(folder / 'target.jsonl', test=invented.questions(40, 'test'))}",
        f"--source={invented.source(folder / 'source.jsonl')}",
        f"--workdir={folder / 'report'}",
        *(f"--paper_model={flag}" for flag in small),
        *("--chapters=2", "--jobs=1", "--nodownload"),
    ]


def parse(*flags):
    """Returns a study and its models, as the command makes them."""
    study = _flags.parse(command.Options, flags)
    return study, command.models_of(study)
