"""Sweeps over every command and control, so that a new one cannot be left out."""

from dataclasses import replace
from functools import partial

import discord
import pytest
from discord import AppCommandOptionType as Type
from discord import app_commands

from bot.discord_io import controls
from bot.scenes.roles import Role
from tests.support.party import Answer

EVERYONE = {"reader", "player", "moderator", "other gm", "foreign gm", "manager", "gm", "operator"}
ADMITTED = {
    Role.ANYONE: EVERYONE,
    Role.READER: EVERYONE,
    Role.PLAYER: EVERYONE - {"reader"},
    Role.MODERATOR: {"moderator", "gm"},
    Role.GM: {"other gm", "manager", "gm"},
    Role.CAMPAIGN_GM: {"gm"},
    Role.MANAGER: {"manager", "gm"},
    Role.SALON_MANAGER: {"manager", "gm"},
    Role.OPERATOR: {"operator"},
}
# Whatever is not listed must be for game masters. Opening something to more people takes a change here.
OPEN_TO_PLAYERS = {
    *("wardrobe look", "roll", "custom list", "custom run", "salon export"),
    *("clock show", "reminders on", "reminders off", "reminders list", "no-reminders"),
    *("help", "help-page", "privacy", "persona set", "persona show", "persona clear", "nudge", "recap", "salon status"),
    *("line regenerate", "line version", "Regenerate", "look-on", "again", "hint", "hint-form", "earlier"),
    *("whisper", "mail", "ask", "inbox", "whispers release"),
    *("courier", "dispatches", "packet", "paste", "paste-form", "cancel-dispatch"),
    *("xcard", "limits add", "limits list", "report", "Report", "join", "dms", "export-words", "ask-to-erase", "erase"),
    *("mine submit", "mine list", "mine delete", "mine-form", "delete-mine", "chat", "end-chat"),
}
OPEN_TO_MODERATORS = {
    *("enclave-pause", "enclave-resume", "salon pause", "salon resume", "line strike", "x-strike", "x-resume"),
    *("moderate review", "moderate mute", "moderate ban", "moderate lift", "moderate list", "review"),
}


@pytest.fixture
async def people(party):
    role = party.guild.create_role("Storytellers")
    await party.open("Mira")
    await party.run(party.gm, "server settings", gm_role=role)
    await party.say(party.kit, "Hello.")
    await party.permit(party.lou, send_messages=False)
    # One who manages another server, and runs a campaign there.
    abroad = party.server("Abroad")
    foreigner = party.member("Fay", guild=abroad, manage_guild=True)
    await party.run(foreigner, "salon open", channel=abroad.create_text_channel("salon"))
    return {
        "foreign gm": party.guild.add_member(foreigner.user),
        "reader": party.lou,
        "player": party.kit,
        "moderator": party.moderator,
        "other gm": party.member("Rae", role),
        "manager": party.member("Max", manage_guild=True),
        "gm": party.gm,
        "operator": party.operator,
    }


def commands(party):
    return [each for each in party.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command)]


def menus(party):
    return party.env.bot.tree.get_commands(type=discord.AppCommandType.message)


def refused(people, role):
    return [member for name, member in people.items() if name not in ADMITTED[role]]


def required_options(party, command):
    samples = {Type.string: "Mira", Type.integer: 1, Type.user: party.kit, Type.attachment: ("a.txt", b"a")}
    samples[Type.boolean] = True
    samples[Type.channel] = party.channel
    required = (each for each in command.parameters if each.required)
    return {each.display_name: each.choices[0].value if each.choices else samples[each.type] for each in required}


async def press(party, member, custom_id):
    """A button in plain view, so that anyone can try it."""
    row = {"type": 1, "components": [{"type": 2, "style": 2, "label": "Press", "custom_id": custom_id}]}
    message = party.backend.create_message(party.channel.id, party.backend.bot_user.id, "-", components=[row])
    [shown] = (each for each in party.channel.history() if each.id == message.id)
    return Answer(member, await member.click(shown, label="Press"))


async def test_everything_declares_a_role_and_little_is_open_to_players(party):
    declared = [(each.qualified_name, each.extras["role"]) for each in (*commands(party), *menus(party))]
    declared += [(name, action.role) for name, action in controls.ACTIONS.items()]

    assert ADMITTED.keys() == set(Role)
    assert {name for name, role in declared if "player" in ADMITTED[role]} == OPEN_TO_PLAYERS
    assert {name for name, role in declared if role == Role.MODERATOR} == OPEN_TO_MODERATORS


async def test_every_command_and_menu_refuses_the_wrong_people(party, people):
    before = party.channel.history()

    for command in commands(party):
        for member in refused(people, command.extras["role"]):
            answer = await party.run(member, command.qualified_name, **required_options(party, command))
            assert "That is for" in answer, (command.qualified_name, member.name)
    for menu in menus(party):
        for member in refused(people, menu.extras["role"]):
            assert "That is for" in await party.menu(member, menu.name, before[-1]), (menu.name, member.name)

    assert party.channel.history() == before


async def test_autocomplete_tells_the_wrong_people_nothing(party, people):
    for command in commands(party):
        for option in (each.display_name for each in command.parameters if each.autocomplete):
            for member in refused(people, command.extras["role"]):
                assert await party.suggest(member, command.qualified_name, option) == [], command.qualified_name


async def test_every_control_refuses_the_wrong_people(party, people):
    for name, action in controls.ACTIONS.items():
        for member in refused(people, action.role):
            assert "That is for" in await press(party, member, action.id(1)), (name, member.name)


async def test_the_right_people_are_let_through_to_every_command_control_and_form(party, people, monkeypatch):
    """Each handler is replaced, so that one person's use does not change the scene for the next."""
    reached = []

    async def handler(*arguments, **_):
        interaction = next(each for each in arguments if isinstance(each, discord.Interaction))
        reached.append(interaction.user.id)
        await interaction.response.send_message("In.", ephemeral=True)

    async def lets_in(role, use, *arguments, **options):
        reached.clear()
        for member in people.values():
            await use(member, *arguments, **options)
        return reached == [member.id for name, member in people.items() if name in ADMITTED[role]]

    async def send_form(member, custom_id):
        monkeypatch.setitem(
            controls.ACTIONS, "opener", controls.Action("opener", Role.ANYONE, partial(opener, custom_id))
        )
        await (await press(party, member, "opener")).submit()

    async def opener(custom_id, interaction):
        await controls.open_form(interaction, "A form", custom_id, {"Text": controls.text_box("text")})

    for command in commands(party):
        monkeypatch.setattr(command, "_callback", handler)
        options = required_options(party, command)
        assert await lets_in(command.extras["role"], party.run, command.qualified_name, **options), (
            command.qualified_name
        )
    for menu in menus(party):
        monkeypatch.setattr(menu, "_callback", handler)
        assert await lets_in(menu.extras["role"], party.menu, menu.name, party.posts()[-1]), menu.name
    for name, action in list(controls.ACTIONS.items()):
        monkeypatch.setitem(controls.ACTIONS, name, replace(action, handler=handler))
        use = send_form if name.endswith("form") else partial(press, party)
        assert await lets_in(action.role, use, name), name


async def test_a_form_checks_the_role_again_when_it_is_sent(party, people):
    form = await party.run(people["other gm"], "character create")
    await party.run(party.gm, "server settings", no_gm_role=True)

    assert "That is for" in await form.submit(name="Mole")


async def test_a_control_of_an_older_version(party):
    assert "out of date" in await press(party, party.gm, "forgotten:1")


@pytest.mark.parametrize("in_salon", [True, False])
async def test_every_command_answers_privately_with_the_least_that_it_takes(party, people, in_salon):
    """`Answer` fails on one that is public or missing, and the `incidents` fixture on a crash."""
    channel = party.channel if in_salon else party.guild.create_text_channel("general")

    for command in sorted(commands(party), key=lambda command: command.qualified_name == "salon open"):
        member = party.operator if command.extras["role"] == Role.OPERATOR else party.gm
        answer = await party.run(member, command.qualified_name, channel=channel, **required_options(party, command))
        assert "That is for" not in answer, command.qualified_name


async def test_a_crash_gives_a_code_and_keeps_its_cause_out_of_sight(party, incidents, monkeypatch):
    quoted = "words of the story"

    async def crash(*_):
        raise RuntimeError(quoted)

    monkeypatch.setattr(party.house.cast, "survey", crash)
    answer = await party.run(party.gm, "character list")
    suggested = await party.gm.autocomplete(party.channel, "character show", "character", "")

    from_command, from_autocomplete = incidents
    assert answer.text.split("`")[1] in from_command
    assert quoted not in answer.text + from_command + from_autocomplete
    assert suggested == []
    incidents.clear()


def parts(payload):
    yield payload
    for child in (*payload.get("options", ()), *payload.get("choices", ())):
        yield from parts(child)


async def test_the_tree_is_within_discords_limits(party):
    tree = party.env.bot.tree
    roots = [command.to_dict(tree) for command in tree.get_commands(type=discord.AppCommandType.chat_input)]

    assert len(roots) <= 100 and len(menus(party)) <= 5
    for root in roots:
        assert root["contexts"] == [0], "only in servers"
        assert (
            sum(len(str(part.get(key, ""))) for part in parts(root) for key in ("name", "description", "value")) <= 8000
        )
        for part in parts(root):
            assert len(part.get("options", ())) <= 25 and len(part.get("choices", ())) <= 25
            assert len(part["name"]) <= (100 if "value" in part else 32)
            if "value" not in part:
                # discord.py writes an ellipsis for a description that is missing or that it had to cut.
                assert len(part["description"]) <= 100 and not part["description"].endswith("…"), root["name"]
