"""Stands in for `launch.train`. It waits while the file `--hold` exists. `--fail` fails."""

import shutil
import sys
import time
from pathlib import Path

flags = dict(argument[2:].partition("=")[::2] for argument in sys.argv[1:])
print("Training:  40% 4/10 [00:01<00:01]", file=sys.stderr, flush=True)
while "hold" in flags and Path(flags["hold"]).exists():
    time.sleep(0.02)
if "fail" in flags:
    print(f"Warning: something else.\nError: {flags['fail']}", file=sys.stderr)
    sys.exit(2)
if "init_from" in flags:
    shutil.copytree(flags["init_from"], flags["workdir"])
else:
    Path(flags["workdir"]).mkdir()
