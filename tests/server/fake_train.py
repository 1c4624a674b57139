"""Stands in for `launch._teach`. It waits while the file `--hold` exists. `--fail` fails."""

import json
import shutil
import sys
import time
from pathlib import Path

flags = dict(argument[2:].partition("=")[::2] for argument in sys.argv[1:])
print(json.dumps({"progress": {"label": "Training", "done": 4, "total": 10}}), flush=True)
while "hold" in flags and Path(flags["hold"]).exists():
    time.sleep(0.02)
if "fail" in flags:
    print(json.dumps({"error": flags["fail"]}))
    sys.exit(2)
if "init_from" in flags:
    shutil.copytree(flags["init_from"], flags["workdir"])
else:
    Path(flags["workdir"]).mkdir()
