"""Saying things in private, in a scene with no Discord behind it."""

import json

from bot.domain.line import Way
from bot.domain.request import Completion, ToolCall
from bot.scenes import conductor
from bot.scenes.confidences import carina, informs, letters, parties, whispers

from .scene import GM


async def whisper(scene, person, to, text):
    house, salon = scene.house, await scene.salon()
    hearers = parties.named(to, await parties.in_scene(house, salon, person))
    line_id = await whispers.send(house, salon, person, Way.WHISPER, hearers, text)
    await _go(scene)
    return line_id


async def mail(scene, person, to, text):
    house, salon = scene.house, await scene.salon()
    readers = parties.named(to, *await letters.address_book(house, salon, person))
    await whispers.send(house, salon, person, Way.LETTER, readers, text)
    await _go(scene)


async def ask(scene, person, to, text, *, public=False):
    await carina.ask(scene.house, await scene.salon(), person, to, text, public=public)
    await _go(scene)


async def open_to_questions(scene, name, **fields):
    await carina.set_opened(scene.house, await scene.salon(), await scene.character(name, **fields), opened=True)


async def inform(scene, to, text, *, standing=False):
    given = await informs.give(scene.house, await scene.salon(), GM, to, text, standing=standing)
    await scene.settle()
    return given.inform_id


def told(scene, person):
    """All that a player has been sent in private."""
    return "\n".join(text for account_id, text in scene.house.delivery.told if account_id == person.account_id)


def written_call(name, **arguments):
    return f'<tool name="{name}">{json.dumps(arguments)}</tool>'


def native_call(name, text="", **arguments):
    return Completion(text=text, tool_calls=(ToolCall(id="call-1", name=name, arguments=arguments),))


async def _go(scene):
    conductor.wake(scene.house, scene.id)
    await scene.settle()
