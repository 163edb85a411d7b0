"""What the commands that roll share."""

from bot.domain.dice import Roll
from bot.scenes.host import plain

from .answers import Interaction, answer

SECRET = "Only you and the game masters see it"
TO = "Show it only to these players or characters; several with commas"


async def show(interaction: Interaction, roll: Roll) -> None:
    hearers = roll.hearers
    if hearers.audience is None:
        await answer(interaction, "Rolled.")
    else:
        others = f", {plain(hearers.addressee)}" if hearers.addressee else ""
        await answer(interaction, f"{roll.text}\n-# Only you{others} and the game masters can read this.")
