"""Carrying a turn by hand, through Discord."""

from simcord.components import walk_components

from .party import Answer


def with_button(party, label, channel=None):
    history = (channel or party.channel).history()
    return [each for each in history if any(item.get("label") == label for item in walk_components(_rows(each)))]


def _rows(message):
    return [row.to_dict() for row in message.components]


def placeholders(party):
    return with_button(party, "Get packet")


async def press(party, label, member=None, message=None):
    member = member or party.gm
    if message is None:
        [message] = placeholders(party)
    return Answer(member, await member.click(message, label=label))


async def text_of(answer):
    return (await answer.file())[1].decode()


async def packet(party, label="Get packet", member=None):
    return await text_of(await press(party, label, member))


async def send(form, text="", file=None):
    values = {"reply": text} | ({"file": ("reply.txt", file)} if file is not None else {})
    return Answer(form.member, await form.member.submit_modal(form.result, values))


async def paste(party, text="", member=None, file=None):
    return await send(await press(party, "Paste reply", member), text, file)


async def carry(party, text, member=None):
    """One whole errand. Gives the packet."""
    carried = await packet(party, member=member)
    assert "Delivered" in await paste(party, text, member)
    return carried
