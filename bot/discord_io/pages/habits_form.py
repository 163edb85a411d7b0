"""The form for how a character dresses."""

from bot.characters.parsing import tidy
from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.prose import utf16_length
from bot.domain.wardrobe import Habits
from bot.scenes.roles import Role
from bot.scenes.wardrobe import keeping

from .. import controls, drafts, referents
from ..answers import Interaction, answer, defer
from ..visits import Visit
from . import wardrobe_pages


async def show(interaction: Interaction, character: Character) -> None:
    habits = (await Visit.of(interaction).house.cast.sheet(character)).wardrobe.habits
    if utf16_length(habits.instructions) > controls.TEXT_BOX:
        raise SoireeError("The instructions are too long for a form. Edit `Wardrobe/instructions.md` in the vault.")
    chooses = habits.chooses or habits == Habits()
    entering = [
        controls.option("Chooses an outfit", "yes", chosen=chooses, note="One model call"),
        controls.option("Wears the defaults", "no", chosen=not chooses),
    ]
    during = [
        controls.option("May change clothes", "yes", chosen=habits.dresses_itself, note="Two tools in each prompt"),
        controls.option("Only a game master changes them", "no", chosen=not habits.dresses_itself),
    ]
    fields = {
        "Written to them: You dress for the weather": controls.text_box("text", habits.instructions),
        "On entering a scene": controls.select("chooses", entering),
        "During a scene": controls.select("changes", during),
    }
    await controls.open_form(interaction, character.name, _save.id(character.id), fields)


@controls.action("habits-form", Role.GM)
async def _save(interaction: Interaction, character_id: str) -> None:
    await defer(interaction)
    form = controls.filled(interaction)
    async with drafts.handed_back(interaction, form["text"]):
        character = await referents.character(interaction, character_id)
        chooses, changes = form["chooses"] == "yes", form["changes"] == "yes"
        habits = Habits(instructions=tidy(form["text"]), chooses=chooses, dresses_itself=changes)
        await keeping.Own(Visit.of(interaction).house, character).set_habits(habits)
        await answer(interaction, f"Saved. {wardrobe_pages.habits(character.name, habits)}")
