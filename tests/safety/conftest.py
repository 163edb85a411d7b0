import pytest

from tests.support.party import party_at


@pytest.fixture
async def party(tmp_path):
    async with party_at(tmp_path) as party:
        yield party
