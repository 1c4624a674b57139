"""The commands: `mcmemnet train --help`, or `python -m launch.train --help`."""

import os

# Our matrices are small, and with two threads a column refits in over twice the time. NumPy and
# SciPy read this when they are imported, so it can't wait for `_command.ENVIRONMENT`.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
