"""Adds a SavedModel of a run to a folder of versions, and prints its path as JSON.

python -m launch.export --model_dir=runs/demo --export_dir=serving/reader
"""

import dataclasses

from launch import _command
from launch._imports import import_tensorflow
from launch._model import AnswerFlags
from mcmemnet.core.options import option


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(AnswerFlags):
    export_dir: str = option("", "The folder of numbered versions.", required=True)
    download: bool = option(True, "Download a pretrained encoder that is missing.")


def main(flags: Flags) -> None:
    import_tensorflow()
    from mcmemnet.export.saved_model import export

    run = flags.load(flags.download)
    folder = export(run, flags.export_dir, flags.min_confidence)
    _command.print_json({"saved_model": str(folder), "version": int(folder.name)})


if __name__ == "__main__":
    _command.run(main, Flags)
