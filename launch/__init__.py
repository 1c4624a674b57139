"""The commands: `python -m launch.train --help`."""
