"""The network that the paper trains on CNN."""
