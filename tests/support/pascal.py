"""Rolling and keeping state, in a scene with no Discord behind it."""

import json

from bot.domain.dice import DiceRules
from bot.domain.line import TABLE
from bot.scenes.pascal import keeping, table, workshop
from bot.storage import state

from .scene import GM


async def roll(scene, person, dice="1d20", reason="", **showing):
    return await scene.do(table.roll, person, dice, reason, table.Showing(**showing))


async def rule(scene, **rules):
    await scene.do(table.set_rules, DiceRules(**rules))


async def put(scene, key, value, tier=None):
    await scene.do(keeping.put, GM, tier, key, value)


async def state_of(scene, viewer=TABLE):
    return (await state.known_to(scene.house.db, await scene.salon(), [viewer])).merged


def reports(scene):
    """What the table has been shown of rolls."""
    return [text for text in scene.notices if text[0] in "🎲🪙🍾📝"]


def offers(call, tool):
    return f'<tool name="{tool}">' in call.request.messages[0].text or tool in [t.name for t in call.request.tools]


def definition(name="dig", message="Dug {{value}}.", rows=(), **fields):
    """`rows` are the tests of the outcomes before the last. Each one's message is its number."""
    outcomes = [{"when": when, "message": f"row {place}", "state": "success"} for place, when in enumerate(rows)]
    last = {"when": True, "message": message, "state": "info"}
    return {"name": name, "description": "Dig for treasure.", "outcomes": [*outcomes, last]} | fields


async def add_tool(scene, owner=None, **fields):
    character = owner and await scene.character(owner)
    await scene.do(workshop.add, character, "dig.tool.json", json.dumps(definition(**fields)).encode())


async def use(scene, person=GM, name="dig", values="", **options):
    """Gives the outcome's message."""
    return (await scene.do(workshop.run, person, name, values, **options)).text.partition("\n")[2][2:]


async def give_facts(scene, name, **facts):
    (scene.house.cast.folder(await scene.character(name)) / "metadata.json").write_text(json.dumps(facts))
