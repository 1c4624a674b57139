"""Training on the labels, and comparing the result with the reader in use."""
