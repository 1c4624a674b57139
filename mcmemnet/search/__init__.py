"""From a folder of documents to an index, and from a question to its best passages."""
