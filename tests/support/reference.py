"""Writes docs/commands.md from the commands themselves: `python -m tests.support.reference`."""

import asyncio
from enum import EnumType
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args, get_type_hints

import typer
from discord import AppCommandOptionType, app_commands

from bot.cli.main import app
from bot.scenes.roles import Role

from .party import party_at

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
WHO = {
    Role.ANYONE: ("Anyone", "Any member of the server, in any channel"),
    Role.READER: ("Reader", "Anyone who can view the Salon"),
    Role.PLAYER: ("Player", "Anyone who can write in the Salon, and is not muted or banned"),
    Role.MODERATOR: ("Moderator", "In a Salon: Manage Messages, or a game master of its campaign"),
    Role.CAMPAIGN_GM: ("Campaign GM", "In a Salon: a game master whom its campaign names"),
    Role.GM: ("GM", "Manage Server, or the role set with `/server settings`"),
    Role.SALON_MANAGER: ("Manager, in a Salon", "Manage Server, in a Salon"),
    Role.MANAGER: ("Manager", "Manage Server"),
    Role.OPERATOR: ("Operator", "Whoever owns the bot's application"),
}
KINDS = {
    AppCommandOptionType.attachment: "a file",
    AppCommandOptionType.boolean: "true or false",
    AppCommandOptionType.channel: "a channel",
    AppCommandOptionType.role: "a role",
    AppCommandOptionType.user: "a member",
}
OPENING = """# Commands

<!-- Written by `python -m tests.support.reference`. Change a command's own description, not this page. -->

Options in brackets can be left out. **Who** is the least that it takes to use a command. Some give more to a game
master, or ask more for what belongs to someone else."""


def reference(tree):
    roots = sorted((each for each in tree.get_commands() if not _is_menu(each)), key=lambda each: each.name)
    groups = [each for each in roots if isinstance(each, app_commands.Group)]
    menus = [(each.name, _who(each), each.callback.__doc__) for each in tree.get_commands() if _is_menu(each)]
    sections = [
        OPENING,
        _table(("Who", "Means"), WHO.values()),
        " · ".join(f"[/{group.name}](#{group.name})" for group in groups)
        + " · [Message menus](#message-menus) · [The command line](#the-command-line)",
        "## Single commands",
        _slashes(each for each in roots if each not in groups),
    ]
    for group in groups:
        sections += [f"## /{group.name}", f"{group.description}.", _slashes(group.walk_commands())]
    sections += [
        "## Message menus",
        "Right-click or hold a message, and choose **Apps**.",
        _table(("Menu", "Who", "Does"), sorted(menus)),
        "## The command line",
        "For the operator. `soiree --version` shows the version, and `--help` works after any command.",
        _table(("Command", "Does", "Options"), _verbs("soiree", typer.main.get_command(app))),
    ]
    return "\n\n".join(sections) + "\n"


def _is_menu(command):
    return isinstance(command, app_commands.ContextMenu)


def _who(command):
    return WHO[command.extras["role"]][0]


def _summary(text):
    return " ".join((text or "").split())


def _table(titles, rows):
    cells = ([_summary(cell).replace("|", r"\|") for cell in row] for row in (titles, *rows))
    head, *body = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([head, "|" + "---|" * len(titles), *body])


def _slashes(commands):
    found = sorted(
        (each for each in commands if isinstance(each, app_commands.Command)), key=lambda c: c.qualified_name
    )
    return _table(("Command", "Who", "Does", "Options"), map(_slash, found))


def _slash(command):
    names = (each.display_name if each.required else f"[{each.display_name}]" for each in command.parameters)
    usage = " ".join((f"/{command.qualified_name}", *names))
    return f"`{usage}`", _who(command), command.description, "<br>".join(filter(None, map(_option, command.parameters)))


def _option(option):
    takes = ", ".join(choice.name for choice in option.choices) or KINDS.get(option.type, "")
    if option.type != AppCommandOptionType.string and option.min_value is not None:
        takes = f"{option.min_value:,} " + ("or more" if option.max_value is None else f"to {option.max_value:,}")
    # discord.py's stand-in for a missing description.
    return _explained(option.display_name, option.description.removeprefix("…"), takes)


def _explained(name, about, takes):
    words = f"{about} ({takes})" if about and takes else about or takes
    return words and f"`{name}`: {words.replace('<', '&lt;')}"


def _verbs(path, group):
    for name, verb in sorted(group.commands.items()):
        if hasattr(verb, "commands"):
            yield from _verbs(f"{path} {name}", verb)
        elif not verb.hidden:
            shown = [each for each in verb.params if not each.hidden]
            names = (each.name.upper() if each.required else f"[{each.name.upper()}]" for each in _arguments(shown))
            flags = (_flag(each, get_type_hints(verb.callback)[each.name]) for each in shown)
            yield f"`{' '.join((path, name, *names))}`", verb.help, "<br>".join(filter(None, flags))


def _arguments(parameters):
    return [each for each in parameters if each.param_type_name == "argument"]


def _flag(parameter, kind):
    name = parameter.name.upper() if _arguments([parameter]) else ", ".join(parameter.opts + parameter.secondary_opts)
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    takes = [
        ", ".join(member.value for each in (kind, *get_args(kind)) if isinstance(each, EnumType) for member in each),
        f"default: {default}" if default and not isinstance(default, bool) else "",
    ]
    return _explained(name, (parameter.help or "").removesuffix("."), "; ".join(filter(None, takes)))


async def _generate():
    with TemporaryDirectory() as home:
        async with party_at(Path(home)) as party:
            return reference(party.env.bot.tree)


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(_generate()), "utf-8")
