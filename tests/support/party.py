"""The real client in a simulated Discord server, with a game master, two players and a moderator."""

from contextlib import AsyncExitStack, asynccontextmanager
from random import Random

import discord
import simcord
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.components import walk_components
from simcord.enums import ChannelType, OverwriteType

from bot.characters.cards import blank_card
from bot.cli.demo.shim import like_discord
from bot.cli.invitation import PERMISSIONS
from bot.discord_io.client import Soiree
from bot.llm.budgets import Caps
from bot.llm.profiles import Profile, Profiles
from bot.scenes.house import House
from bot.storage.database import open_database

from .model import ScriptedModel


class Answer:
    """What the bot said to one interaction: a private message, or a form."""

    def __init__(self, member, result):
        assert result.acknowledged, "the interaction got no answer"
        self.member, self.result = member, result
        self.message = result.followups[-1] if result.followups else result.response
        self.text = self.message.content if self.message else ""
        assert result.modal or self.message.ephemeral, f"everyone can read: {self.text}"

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"Answer({self.result.modal or self.text!r})"

    @property
    def controls(self):
        """Buttons by their label, selects by their placeholder, and a form's fields by their id."""
        if form := self.result.modal:
            return {row["component"]["custom_id"]: row["component"] for row in form["components"]}
        found = (each for each in walk_components(self.message.components) if "custom_id" in each)
        return {each.get("label") or each["placeholder"]: each for each in found}

    def options(self, control, *, chosen=False):
        return [each["label"] for each in self.controls[control]["options"] if each.get("default") or not chosen]

    async def file(self):
        [attachment] = self.message.attachments
        return attachment.filename, await attachment.read()

    async def click(self, label):
        return Answer(self.member, await self.member.click(self.message, label=label))

    async def choose(self, placeholder, *labels):
        select = self.controls[placeholder]
        values = [_value(select, label) for label in labels]
        return Answer(self.member, await self.member.select(self.message, values, custom_id=select["custom_id"]))

    async def submit(self, **changes):
        """Fields that are not named stay as the form showed them. A select takes an option's label, or None."""
        values = {}
        for name, field in self.controls.items():
            if "options" in field:
                labels = [changes[name]] if name in changes else self.options(name, chosen=True)
                values[name] = [_value(field, label) for label in labels if label]
            else:
                values[name] = changes.get(name, field.get("value", ""))
        return Answer(self.member, await self.member.submit_modal(self.result, values))


def _value(select, label):
    return {each["label"]: each["value"] for each in select["options"]}[label]


class Party:
    """Each action returns once the bot has nothing more to do. `channel` is where it happens, unless one is given."""

    def __init__(self, home, facts):
        self.home, self.facts, self.model = home, facts, ScriptedModel()
        # These three are read at each start.
        self.profiles, self.caps, self.server_ids = [Profile(name="default", model="scripted")], Caps(), ()
        self._process = AsyncExitStack()

    @property
    def house(self):
        return self.env.bot.house

    @property
    def backend(self):
        return self.env.backend

    # The server

    def member(self, name, *roles, guild=None, **permissions):
        guild = guild or self.guild
        if permissions:
            roles = (*roles, guild.create_role(f"{name}'s", permissions=discord.Permissions(**permissions)))
        return guild.add_member(self.env.create_user(name), roles=roles)

    def server(self, name, *, served=True):
        """A server that invited the bot with the permissions of the invite link, and no more."""
        guild = self.env.create_guild(name)
        [role_id] = self.backend.guilds[guild.id].members[self.backend.bot_user.id].role_ids
        self.backend.edit_role(guild.id, role_id, {"permissions": PERMISSIONS.value})
        if served:
            guild.add_member(self._operator)
        return guild

    def thread(self, name, parent=None, *, private=False):
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        thread = self.backend.create_thread((parent or self.channel).id, name, self.gm.id, type=kind)
        for member in (self.kit, self.guild.me) if private else ():
            self.backend.add_thread_member(thread.id, member.id)
        return simcord.ChannelHandle(self.env, self.guild, thread)

    async def permit(self, member=None, *, channel=None, **permissions):
        """Set a member's overrides in a channel; by default, the bot's."""
        allow, deny = discord.PermissionOverwrite(**permissions).pair()
        overwrite = Overwrite((member or self.backend.bot_user).id, OverwriteType.MEMBER, allow.value, deny.value)
        self.backend.set_overwrite((channel or self.channel).id, overwrite)
        await self.env.settle()

    # What people do

    async def run(self, member, command, /, *, channel=None, **options):
        return Answer(member, await member.slash(channel or self.channel, command, **options))

    async def menu(self, member, name, message, *, channel=None):
        return Answer(member, await member.context_menu(channel or self.channel, name, message))

    async def suggest(self, member, command, option, typed="", /, **filled):
        return [each["name"] for each in await member.autocomplete(self.channel, command, option, typed, **filled)]

    async def say(self, member, text="", *, channel=None, **options):
        return await member.send(channel or self.channel, text, **options)

    async def character(self, name, **fields):
        cast, _ = await self.house.cast.survey(self.guild.id)
        known = next((each for each in cast if each.name == name), None)
        return known or await self.house.cast.add(self.guild.id, blank_card(name, **fields))

    async def open(self, *cast, channel=None, **options):
        """Open a Salon and seat these characters, made blank if the server lacks them. Gives the panel."""
        panel = await self.run(self.gm, "salon open", channel=channel, **options)
        for name in cast:
            await self.character(name)
            await self.run(self.gm, "salon seat", channel=channel, character=name)
        return panel

    async def prompt(self, name, *, channel=None):
        """Nudge a character, and give all that its model was told."""
        before = len(self.model.voice_calls(name))
        await self.run(self.gm, "nudge", channel=channel, character=name)
        return self.model.voice_calls(name)[before].text

    # What people see

    def posts(self, channel=None):
        """The characters' messages."""
        return [message for message in (channel or self.channel).history() if message.webhook_id]

    def lines(self, channel=None):
        return [(message.author.name, message.content) for message in self.posts(channel)]

    def notices(self, channel=None):
        """What the bot has said under its own name, one message to a line."""
        history = (channel or self.channel).history()
        return "\n".join(message.content for message in history if message.author.id == self.backend.bot_user.id)

    # The process

    @asynccontextmanager
    async def down(self):
        """What happens in the block, the bot misses. It then starts afresh on the same folder."""
        self.backend.subscribers.clear()
        await self._process.aclose()
        yield
        await self.env.restart_bot(await self._client())
        # simcord gives discord.py no time to announce the servers that it finds at login.
        for guild in self.backend.guilds.values():
            self.backend.emit("GUILD_CREATE", serializers.guild_create_payload(self.backend, guild))
        await self.env.settle()

    async def restart(self):
        async with self.down():
            pass

    async def _client(self):
        db = await self._process.enter_async_context(open_database(self.home))
        house = House(db, self.home, Profiles(self.profiles), self.model, self.caps, lambda: self.env.now(), Random(0))
        self._process.push_async_callback(house.workers.stop)
        return Soiree(house, self.server_ids, shard_count=1)

    async def _start(self):
        # simcord waits out any shorter sleep in real time, and the typing indicator sleeps for 8 s.
        self.env = simcord.Env(await self._client(), settle_timeout=7.5)
        self._operator = self.env.create_user("Opal")
        self.facts.operator_id = self._operator.id
        await self.env.start()
        self.guild = self.server("The Wharf", served=False)
        self.operator = self.guild.add_member(self._operator)
        self.channel = self.guild.create_text_channel("salon")
        self.gm, self.moderator = self.member("Gale", manage_guild=True), self.member("Moss", manage_messages=True)
        self.kit, self.lou = self.member("Kit"), self.member("Lou")
        await self.env.settle()


@asynccontextmanager
async def party_at(home):
    with like_discord() as facts:
        party = Party(home, facts)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(party._process.aclose)
            await party._start()
            stack.push_async_callback(party.env.shutdown)
            yield party
        for error in party.env.errors:
            # The error handler answers these, and reports those that are faults as incidents.
            if not isinstance(error, discord.app_commands.AppCommandError):
                raise error
