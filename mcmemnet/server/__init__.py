"""The HTTP server of `launch.serve`. Only `app`, `guard`, `listening` and `routes` need FastAPI."""
