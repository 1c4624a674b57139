"""Imports TensorFlow and Keras in less time, for a command that is about to need them.

That saves a fifth or more of the time of one question to a match reader.
"""

import gc
import importlib
import sys

# Keras imports these if they are installed, to plot images, read audio and wrap models.
_OPTIONAL_FOR_KERAS = ("matplotlib", "scipy.signal", "sklearn")


def import_tensorflow() -> None:
    """Keras takes its optional packages for absent. Anyone else can import them afterwards."""
    if "tensorflow" in sys.modules:
        return
    hidden = [name for name in _OPTIONAL_FOR_KERAS if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    gc.disable()
    try:
        importlib.import_module("tensorflow")
        importlib.import_module("keras")
    finally:
        for name in hidden:
            del sys.modules[name]
        gc.freeze()  # All this stays, so no later collection need walk it, not even the last.
        gc.enable()
