"""Rolling and keeping state, in a scene with no Discord behind it."""

from bot.domain.dice import DiceRules
from bot.domain.line import TABLE
from bot.scenes.pascal import keeping, table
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
