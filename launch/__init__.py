"""The commands: `mcmemnet train --help`, or `python -m launch.train --help`."""
