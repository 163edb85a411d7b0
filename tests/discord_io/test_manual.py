import re

from discord import app_commands

from tests.support.reference import PAGE

MANUAL = "\n".join(page.read_text("utf-8") for page in PAGE.parent.glob("*.md") if page != PAGE)


async def test_the_manual_has_every_command(party):
    commands = (each for each in party.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command))

    for command in commands:
        # A row may name its root once, for several subcommands.
        assert re.search(rf"`/{command.qualified_name.replace(' ', '.*[ `]')}[ `]", MANUAL), command.qualified_name
