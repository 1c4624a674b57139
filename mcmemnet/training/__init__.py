"""From a configuration to a finished run: curriculum, transfer and the loop."""
