"""Opens a DATA argument: a TFDS name or a path."""
