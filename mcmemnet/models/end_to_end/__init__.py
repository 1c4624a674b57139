"""The network of the paper's equations 1 to 3."""
