"""The scene that is ready when the page opens."""

import discord

from bot.discord_io import channels
from bot.domain.people import Person
from bot.domain.salon import Greeting
from bot.scenes import beginning, conductor, host, running, seating
from bot.storage import salons

from .server import DemoServer

GREETER = "Odile"

_BY_COURIER = (
    "No model is set, so you are the Courier. As GM, press **Get packet**, download the file, give it to any chat "
    "assistant, and bring the answer to **Paste reply**. Or write the answer yourself."
)
_BY_MODEL = "The cast answers through your model. Name a character to choose who speaks."


def things_to_try(*, by_courier: bool) -> list[str]:
    return [
        "Say something, such as “Odile, I have lost my umbrella.”",
        _BY_COURIER if by_courier else _BY_MODEL,
        "`/whisper` to a character" + ("; `/courier` lists the answer to carry." if by_courier else "."),
        "Switch **Viewing as** to Player: the whisper is not there. DMs are in `/inbox`, and `/help` has the rest.",
    ]


async def set_scene(server: DemoServer, hints: list[str]) -> None:
    """What a game master does with `/salon open` and its panel."""
    house = server.client.house
    channel, backstage = (server.client.get_channel(each.id) for each in (server.salon, server.backstage))
    assert isinstance(channel, discord.TextChannel) and isinstance(backstage, discord.TextChannel)
    gm = Person(account_id=server.gm.id, server_id=channel.guild.id, name=server.gm.name, manages_server=True)

    cast, _ = await house.cast.survey(gm.server_id)
    salon, _ = await running.open_salon(house, gm, channels.room_of(channel, server.env.backend.snowflake()), None)
    for character in cast:
        await server.client.delivery.gallery.address(backstage, character)
        await seating.seat(house, salon, character, by=gm.account_id)

    greeter = await house.cast.find(gm.server_id, GREETER)
    sheet, salon = await house.cast.sheet(greeter), await salons.get(house.db, salon.id)
    await beginning.set_scenario(house, salon, beginning.in_scene(sheet.scenarios[0].text, sheet, salon))
    await beginning.choose_greeting(house, salon, Greeting(character_id=greeter.id, number=0))
    await beginning.begin(house, salon, gm)

    async with house.db.transaction() as tx:
        steps = "\n".join(f"{number}. {hint}" for number, hint in enumerate(hints, 1))
        await host.notice(house, tx, salon.id, f"**Things to try**\n{steps}")
    await conductor.proceed(house, salon.id)
    await house.workers.idle()
