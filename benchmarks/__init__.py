"""Programs that measure the figures in docs/."""

import launch  # noqa: F401  What is measured gets the commands' settings, before NumPy loads.
