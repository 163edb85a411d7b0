"""A classifier that goes by key words, and what people are sent."""

import discord

from bot.llm.profiles import Profile

DEFAULT = Profile(name="default", model="scripted")
CLASSIFIER = Profile(name="concierge", model="classifier")
AFTER_DARK = Profile(name="after-dark", model="scripted", mature=True)
KEY_WORDS = {"#gore": "gore", "#hate": "hate", "#minors": "minors"}


def by_key_words(call):
    if call.profile.name != CLASSIFIER.name:
        return {"summary": "Time passed."}
    return {"concerns": [concern for word, concern in KEY_WORDS.items() if word in call.request.messages[-1].text]}


async def hire_concierge(party, mode):
    party.profiles, party.model.staff = [DEFAULT, CLASSIFIER, AFTER_DARK], by_key_words
    await party.restart()
    await party.run(party.gm, "server safety", concierge=mode)


async def keep_log(party):
    hidden = {party.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    log = party.guild.create_text_channel("log", overwrites=hidden)
    for member in (None, party.gm):
        await party.permit(member, channel=log, view_channel=True)
    await party.run(party.gm, "server safety", log=log)
    return log


async def logged(log):
    """With the evidence."""
    messages = log.history()
    files = [(await each.read()).decode() for message in messages for each in message.attachments]
    return "\n".join([*(message.content for message in messages), *files])


def dms(member):
    return "\n".join(message.content for message in member.user.dm_channel.history() if message.author.bot)


async def restrict(party, channel=None, *, restricted=True):
    channel = channel or party.channel
    (party.facts.age_restricted.add if restricted else party.facts.age_restricted.discard)(channel.id)
    party.backend.edit_channel(channel.id, {})
    await party.env.settle()
