"""The people: a GM who opens the Salons, and players who never stop, whether or not the bot is there."""

import asyncio
import itertools
import json
import time

from .. import interactions
from ..discord_server import Interaction
from ..guild import ALL_PERMISSIONS, snowflake

CASTS = (("Ada",), ("Ada", "Bram"), ("Bram", "Cleo"))
DEEDS_A_SECOND = 7
RECENT = 6
"""Messages, among which a player picks one to edit or delete."""


class Table:
    def __init__(self, discord, chance):
        self._discord, self._guild, self._chance = discord, discord.guild, chance
        self._numbers = itertools.count(1)
        self.whispers, self.deeds = [], 0
        # A plain DM goes to whoever was last whispered with, so this player keeps to one character.
        self.correspondent, *self._others = self._guild.players

    async def set_up(self, until):
        async def use(*arguments, **values):
            interaction = self.slash(*arguments, **values)
            await until(lambda: interaction.full_at, f"an answer to /{arguments[2]}")

        guild = self._guild
        for name in dict.fromkeys(itertools.chain(*CASTS)):
            card = json.dumps({"spec": "chara_card_v2", "data": {"name": name, "description": "A guest."}})
            await use(guild.owner, guild.rooms[0], "character import", file=(f"{name}.json", card.encode()))
        for room, cast in zip(guild.rooms, CASTS, strict=True):
            await use(guild.owner, room, "salon open")
            for name in cast:
                await use(guild.owner, room, "salon seat", character=name)
            for player in guild.players:
                self._discord.write(player, room["id"], self._words("Line"))
        await use(self.correspondent, guild.rooms[0], "whisper", to=CASTS[0][0], text=self._whisper_text())

    def slash(self, user, room, command, /, **values):
        discord, guild, token = self._discord, self._guild, snowflake() * 4
        files = {key: guild.attachment(discord.address, *file) for key, file in values.items() if key == "file"}
        data = interactions.command_data(interactions.slash_commands(discord.commands)[command], values, files, None)
        payload = {"id": snowflake(), "application_id": guild.bot["id"], "type": interactions.COMMAND, "token": token}
        payload |= {"version": 1, "guild_id": guild.id, "channel": room, "member": guild.member(user), "data": data}
        discord.interactions[token] = interaction = Interaction(room["id"], time.perf_counter())
        discord.dispatch(
            "INTERACTION_CREATE", payload | {"attachment_size_limit": 1 << 20, "app_permissions": ALL_PERMISSIONS}
        )
        return interaction

    async def play(self):
        deeds = {self._say: 10, self._edit: 3, self._delete: 1, self._whisper: 3, self._write_dm: 2}
        while True:
            await asyncio.sleep(self._chance.expovariate(DEEDS_A_SECOND))
            self._chance.choices([*deeds], [*deeds.values()])[0]()
            self.deeds += 1

    def _words(self, kind):
        return f"{kind}{next(self._numbers)}."

    def _whisper_text(self):
        self.whispers.append(text := self._words("Secret"))
        return text

    def _room(self):
        return self._chance.choice([*zip(self._guild.rooms, CASTS, strict=True)])

    def _say(self):
        room, cast = self._room()
        name = self._chance.choice(("", *(f"{each}, " for each in cast)))
        self._discord.write(self._chance.choice(self._guild.players), room["id"], name + self._words("Line"))

    def _recent(self):
        channel = self._chance.choice([*self._guild.rooms, self._guild.dms[self.correspondent["id"]]])
        own = [each for each in self._guild.history[channel["id"]][-RECENT:] if not each["author"].get("bot")]
        return own and self._chance.choice(own)

    def _edit(self):
        if message := self._recent():
            self._discord.rewrite(message, f"{message['content']} {self._words('Edit')}")

    def _delete(self):
        if message := self._recent():
            self._discord.erase(message)

    def _whisper(self):
        """A command does not reach a bot that is down."""
        if self._discord.connected:
            (room, cast), (player, other) = self._room(), self._chance.sample(self._others, 2)
            to = self._chance.choice((*cast, other["username"]))
            self.slash(player, room, "whisper", to=to, text=self._whisper_text())

    def _write_dm(self):
        self._discord.write(self.correspondent, self._guild.dms[self.correspondent["id"]]["id"], self._words("Secret"))
