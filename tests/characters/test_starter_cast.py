import pytest

from bot.characters.export import export_card
from bot.characters.portraits import avatar
from bot.characters.vault import load_vault
from bot.domain.base import name_key
from bot.resources import STARTER_CAST
from tests.characters.samples import opened

FOLDERS = sorted(path for path in STARTER_CAST.iterdir() if path.is_dir())


def test_three_characters_share_a_scenario_and_no_name():
    cast = [load_vault(folder) for folder in FOLDERS]
    names = [name_key(name) for sheet in cast for name in sheet.names]
    assert len(cast) == 3
    assert len(set(names)) == len(names)
    assert len({sheet.scenarios[0] for sheet in cast}) == 1


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_each_is_ready_for_a_table_of_several_players(folder):
    sheet = load_vault(folder)
    assert all((sheet.identity, sheet.personality, sheet.aliases, sheet.pronouns, sheet.example_dialogues))
    assert sheet.greetings
    assert "{{user}}" not in "".join(sheet.greetings)
    assert opened(avatar(sheet.portrait)).size == (256, 256)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_each_survives_being_shared_as_a_card(folder, imported):
    copy = load_vault(imported(export_card(folder, "png")[1]))
    assert copy.model_dump(exclude={"portrait"}) == load_vault(folder).model_dump(exclude={"portrait"})
