"""A run's settings, its folder, and the trained model in it."""
