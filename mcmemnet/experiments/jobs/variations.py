"""Derives one run's configuration from another's."""

import dataclasses
from typing import Any

from mcmemnet.runs.config import Config


def varied(config: Config, **changes: Any) -> Config:
    """Returns a plain `Config` with these changes, less any setting that they leave unused."""
    # Passing on a default would make it look asked for, which may contradict `init_from`.
    values = {
        field.name: getattr(config, field.name)
        for field in dataclasses.fields(Config)
        if field.name in config.given or getattr(config, field.name) != field.default
    }
    values |= changes
    for name, (other, allowed) in Config.NEEDS.items():
        if values.get(other, getattr(Config, other)) not in allowed:
            values.pop(name, None)
    return Config(**values)


def with_equal_updates(config: Config, chapters: int) -> Config:
    """Gives a curriculum about as many updates as the plain run has in its EN epochs.

    Section 6.2: 2M / (M + 1) × EN epochs, as on average (M + 1) / 2M of the data is in play.
    """
    plain = config.setting("epochs")
    if plain is None or chapters == 1:
        return varied(config, chapters=chapters)
    epochs = max(chapters, round(2 * chapters / (chapters + 1) * plain))
    return varied(config, chapters=chapters, epochs=epochs)
