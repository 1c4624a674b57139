"""Stands in for `launch.train`. It waits while the file `--hold` exists. `--fail` fails."""

import sys
import time
from pathlib import Path

flags = dict(argument[2:].split("=", 1) for argument in sys.argv[1:])
print("Training:  40% 4/10 [00:01<00:01]", file=sys.stderr, flush=True)
while "hold" in flags and Path(flags["hold"]).exists():
    time.sleep(0.02)
if "fail" in flags:
    print(f"Warning: something else.\nError: {flags['fail']}", file=sys.stderr)
    sys.exit(2)
Path(flags["workdir"]).mkdir()
Path(flags["workdir"], "results.json").write_text("{}")
