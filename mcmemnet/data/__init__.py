"""Opens a DATA argument: a TFDS name or a path."""

from mcmemnet.data.dataset import Dataset
from mcmemnet.data.opening import open_data
from mcmemnet.data.storage import data_dir, sha256

__all__ = ["Dataset", "data_dir", "open_data", "sha256"]
