"""Makes a folder of documents of a domain of questions."""

import hashlib
from pathlib import Path

from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data


def passages_by_name(domain: Path) -> dict[str, str]:
    """The passages of all splits. A name is a hash, so that it tells search nothing."""
    passages = {each.passage for each in open_data(str(domain), DataOptions()).questions("all")}
    return {hashlib.sha256(text.encode()).hexdigest()[:12]: text for text in sorted(passages)}
