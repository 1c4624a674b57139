"""`launch.serve` with no model behind it. It starts in a second, and keeps labels as ever."""

from unittest import mock

from launch import _command, serve

if __name__ == "__main__":
    with mock.patch.object(serve, "_load"):
        _command.run(serve.main, serve.Flags)
