import pytest

from tests import tiny_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny random RoBERTa with an answer head. Its pieces are little more than single bytes."""
    folder = tmp_path_factory.mktemp("span_encoder")
    return tiny_encoder.write(folder, "roberta", answer_head=True, layers=2, length=512)
