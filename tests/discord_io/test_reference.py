from bot.scenes.roles import Role
from tests.support.reference import PAGE, WHO, reference


async def test_the_reference_is_up_to_date(party):
    is_current = PAGE.read_text("utf-8") == reference(party.env.bot.tree)

    assert is_current, "Write docs/commands.md again with `python -m tests.support.reference`."


def test_the_reference_explains_every_role():
    assert set(WHO) == set(Role)
