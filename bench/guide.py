"""Using commands on a stage, and keeping their times."""

import asyncio
import json
import time
from typing import NamedTuple

from . import interactions
from .prose import Prose
from .stage import LEAD

BETWEEN_LINES = 1


class Timing(NamedTuple):
    """Seconds to the first answer and to the full one, by the clock and of the bot's CPU."""

    first: float
    full: float
    first_cpu: float
    full_cpu: float


class Guide:
    def __init__(self, stage):
        self.stage, self.prose = stage, Prose("tour")
        self.timed = {}
        """By label, every use."""
        self.waits, self.surprises = {}, {}
        self._used = set()

    @property
    def left_out(self):
        return sorted((self.stage.commands.keys() | self._menus.keys()) - self._used)

    @property
    def _menus(self):
        return {each["name"]: each for each in self.stage.discord.commands if each["type"] == interactions.MENU}

    def _note(self, label, interaction, expected):
        """A refusal is quick, and must not be timed in place of the work."""
        if expected not in (answer := json.dumps(interaction.answer, ensure_ascii=False)):
            self.surprises[label] = (
                f"should say {expected!r}, but said {(interaction.answer.get('content') or answer)[:300]}"
            )
            return interaction
        began, first, full = self.stage.discord.cpu[interaction.sent_at]
        times = interaction.first_at - interaction.sent_at, interaction.full_at - interaction.sent_at
        self.timed.setdefault(label, []).append(Timing(*times, first - began, full - began))
        return interaction

    async def use(self, command, expected, remark="", /, **values):
        self._used.add(command)
        return self._note(f"`/{command}`{remark}", await self.stage.slash(command, **values), expected)

    async def confirm(self, command, expected, /, room=None, **values):
        if (asked := await self.use(command, "custom_id", room=room, **values)).answer.get("components"):
            self._note(f"`/{command}`, confirmed", await self.stage.confirm(asked, room), expected)

    async def form(self, command, expected, texts, /, **values):
        if "title" in (form := (await self.use(command, "custom_id", **values)).answer):
            sent = await self.stage.interact(interactions.FORM, None, interactions.form_data(form, texts))
            self._note(f"`/{command}`, submitted", sent, expected)

    async def menu(self, name, expected):
        """On the latest post of a character."""
        self._used.add(name)
        guild = self.stage.guild
        post = next(each for each in reversed(guild.history[guild.room["id"]]) if each.get("webhook_id"))
        data = interactions.menu_data(self._menus[name], post)
        self._note(f"The menu's {name}", await self.stage.interact(interactions.COMMAND, None, data), expected)

    async def talk_during(self, label, work):
        """Notes how long a player waits for each reply while the work goes on."""
        stage, posted_at, waits = self.stage, self.stage.discord.posted_at, []
        working = asyncio.ensure_future(work)
        while not working.done():
            before, said_at = len(posted_at), time.perf_counter()
            stage.discord.dispatch("MESSAGE_CREATE", stage.guild.post_as_player(self.prose.player_line()))
            await stage.bot.until(lambda: len(posted_at) > before, "a reply")  # noqa: B023
            waits.append(posted_at[before] - said_at)
            await asyncio.wait([working], timeout=BETWEEN_LINES)
        await working
        self.waits[label] = waits

    async def first_offered(self, command, option, **values):
        offered = await self.stage.slash(command, focused=option, **values | {option: ""})
        return offered.answer["choices"][0]["value"]

    async def type_in_every_option(self):
        for command, path in self.stage.commands.items():
            options = interactions.options_of(path)
            earlier = {name: LEAD for name in ("character", "owner") if name in options}
            for name in (name for name, option in options.items() if option.get("autocomplete")):
                interaction = await self.stage.slash(command, focused=name, **earlier | {name: "a"})
                self._note(f"`/{command}`, typing `{name}`", interaction, "choices")
