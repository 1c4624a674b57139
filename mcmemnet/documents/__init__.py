"""Files of any kind to `Document` records, with a reason for each file that gives none."""

from mcmemnet.documents.kinds import reader_version
from mcmemnet.documents.listing import Listed, list_files
from mcmemnet.documents.reading import read_documents

__all__ = ["Listed", "list_files", "read_documents", "reader_version"]
