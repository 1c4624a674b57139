import pytest

from mcmemnet.training import checkpoint


@pytest.fixture
def saved_weights(monkeypatch):
    """A list that gains the model's first table whenever a checkpoint is written."""
    tables, save = [], checkpoint.save

    def recorded(folder, state, variables):
        tables.append(variables[0].numpy())
        save(folder, state, variables)

    monkeypatch.setattr(checkpoint, "save", recorded)
    return tables
