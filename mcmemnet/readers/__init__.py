"""A folder for each model, with its layers, its features and its spec."""
