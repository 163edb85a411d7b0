import pytest

from tests.support.author import Author


@pytest.fixture
def author(party):
    return Author(party.model)
