import pytest

from tests import tiny_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny random RoBERTa with an answer head. Its pieces are little more than single bytes."""
    return tiny_encoder.write_lively(tmp_path_factory.mktemp("span_encoder"), length=512)
