"""What the ids in a control stand for. Any of them may be gone by the time that it is used."""

from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon, Seat
from bot.scenes.house import House
from bot.storage import characters

from .answers import Interaction
from .visits import Visit


def salon(interaction: Interaction, salon_id: str) -> tuple[House, Salon]:
    visit = Visit.of(interaction)
    if visit.salon.id != int(salon_id):
        raise SoireeError("That belongs to a Salon that has closed. Use the command again.")
    return visit.house, visit.salon


def seat(salon: Salon, character_id: str | int) -> Seat:
    if found := salon.seat_of(int(character_id)):
        return found
    raise SoireeError("That character no longer has a seat. Use `/salon panel` again.")


async def character(interaction: Interaction, character_id: str) -> Character:
    visit = Visit.of(interaction)
    if found := await characters.get(visit.house.db, visit.server.id, int(character_id)):
        return found
    raise SoireeError("That character has been deleted. `/character list` shows the cast.")
