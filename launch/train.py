"""Trains a reader, or goes on with an interrupted run, and prints its results as JSON.

python -m launch.train --flagfile=match.flags --target=questions.csv
"""

from launch import _command
from launch._imports import import_tensorflow
from mcmemnet.runs.config import Config


def main(config: Config) -> None:
    import_tensorflow()
    from mcmemnet.training.run import train

    _command.print_json(train(config).results | {"workdir": str(config.folder)})


if __name__ == "__main__":
    _command.run(main, Config)
