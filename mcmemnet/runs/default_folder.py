"""Names the folder of a run that has no `--workdir`.

The same command must find its folder again after an upgrade, or an interrupted run would start
afresh. So a flag counts only when the user has changed it, unless the first release counted it.
"""

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

_ALWAYS_COUNTED = """
    batch_size chapters columns difficulty embedding_size encoder encoding epochs exclude_named
    gamma hops init_from learning_rate max_norm mean_losses min_count model momentum objective
    order patience reread_below row_norm seed self_questions source source_size split_seed target
    target_size terms tied transfer weight_decay without word_vectors
"""
"""Never add to these."""


def default_folder(flags: Mapping[str, Any], changed: Collection[str]) -> Path:
    counted = flags.keys() & {*_ALWAYS_COUNTED.split(), *changed}
    settings = json.dumps({name: flags[name] for name in counted}, sort_keys=True)
    digest = hashlib.sha256(settings.encode()).hexdigest()[:8]
    target = re.sub(r"\W+", "_", "_".join(Path(flags["target"]).parts[-2:]))[-40:].strip("_")
    return Path("runs", f"{flags['model']}-{target}-{flags['transfer']}-{digest}")
