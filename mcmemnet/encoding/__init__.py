"""Questions to ragged batches, and their cache on disk."""
