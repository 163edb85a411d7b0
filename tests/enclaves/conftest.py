import pytest

from tests.support.enclave import PRICED, estate_at


@pytest.fixture
async def house(tmp_path):
    async with estate_at(tmp_path, profiles=[PRICED]) as house:
        yield house
