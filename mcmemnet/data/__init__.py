"""A DATA argument as splits of questions, and those splits encoded on disk."""

from mcmemnet.core.hashes import sha256
from mcmemnet.data.opening import open_data
from mcmemnet.files.storage import data_dir
from mcmemnet.questions.dataset import Dataset

__all__ = ["Dataset", "data_dir", "open_data", "sha256"]
