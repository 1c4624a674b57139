"""A pretrained encoder's files, found, checked and read as arrays for either wing."""
