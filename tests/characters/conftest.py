import pytest

from bot.characters.cards import read_card
from bot.characters.vault import create_vault
from tests.characters.samples import EVERYTHING, card_json, png_with, text_chunk


@pytest.fixture
def imported(tmp_path):
    """Imports a card and gives its vault."""

    def import_card(data, filename="card", folder="Wren"):
        create_vault(tmp_path / folder, read_card(data, filename))
        return tmp_path / folder

    return import_card


@pytest.fixture
def wren(imported):
    return imported(png_with(text_chunk("ccv3", card_json(EVERYTHING))))
