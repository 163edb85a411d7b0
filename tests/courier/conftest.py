import pytest

from tests.support.party import party_at


@pytest.fixture
async def party(tmp_path):
    """Mira goes by Courier, and the house has a model for the staff."""
    async with party_at(tmp_path) as party:
        await party.character("Mira", description="{{char}} keeps the ferry, and owes nobody anything.")
        await party.open()
        await party.run(party.gm, "salon seat", character="Mira", profile="courier")
        yield party
