"""The commands that are timed, in an order that can be gone through again and again."""

import json

from . import cards
from .interactions import options_of
from .prose import Prose
from .stage import CAST, LEAD


class Tour:
    def __init__(self, stage):
        self._stage, self._prose = stage, Prose("tour")
        self._cards = {"Small": cards.png_card("Small", 200_000), "Large": cards.png_card("Large", 20 << 20)}
        self.timed = {}
        """By label, every interaction."""
        self.used = set()

    async def go(self):
        await self._stage.play_round()  # The latest line is then one that a model wrote.
        for part in (
            self._autocomplete,
            self._read,
            self._change_lines,
            self._change_the_rest,
            self._confide,
            self._moderate,
            self._move_cards,
        ):
            await part()

    def _note(self, label, interaction, expected):
        """A refusal is quick, and must not be timed in place of the work."""
        answer = json.dumps(interaction.answer, ensure_ascii=False)
        self._stage.bot.check(expected in answer, f"{label} should say {expected!r}, but said {answer[:400]}")
        self.timed.setdefault(label, []).append(interaction)
        return interaction

    async def _use(self, command, expected, remark="", /, **values):
        self.used.add(command)
        return self._note(f"`/{command}`{remark}", await self._stage.slash(command, **values), expected)

    async def _confirm(self, command, expected, /, room=None, **values):
        asked = await self._use(command, "custom_id", room=room, **values)
        self._note(f"`/{command}`, confirmed", await self._stage.confirm(asked, room), expected)

    async def _autocomplete(self):
        for command, path in self._stage.commands.items():
            options = options_of(path)
            earlier = {"character": LEAD} if "character" in options else {}
            for name in (name for name, option in options.items() if option.get("autocomplete")):
                interaction = await self._stage.slash(command, focused=name, **earlier | {name: "a"})
                self._note(f"`/{command}`, typing `{name}`", interaction, "choices")

    async def _read(self):
        use = self._use
        await use("help", "Playing")
        await use("privacy", "player")
        await use("recap", "")
        await use("persona show", "Gwen")
        await use("salon status", LEAD)
        await use("salon panel", "custom_id")
        await use("scene show", "Place")
        await use("campaign list", "run by")
        await use("server status", "Today")
        await use("character list", LEAD)
        await use("character show", LEAD, character=LEAD)
        await use("character show", "Nobody", ", misspelt", character="Adda")
        await use("line inspect", "prompt.txt")
        await use("memory list", " of ", character=LEAD)
        await use("memory search", "", character=LEAD, text=self._prose.words(8))
        await use("memory backlog", "up to date")
        await use("memory regenerate", "That takes", ", the price")

    async def _change_lines(self):
        use = self._use
        await use("line regenerate", "trying again")
        await use("line version", "Version")
        await use("line strike", "struck")
        await use("nudge", LEAD, character=LEAD)
        await use("salon speak", "Said as", character=LEAD, text=self._prose.character_line())
        await self._confirm("salon rewind", "Rewound")

    async def _change_the_rest(self):
        use, text, spare_room = self._use, self._prose.text, self._stage.guild.spare_room
        await use("salon pause", "Paused")
        await use("salon resume", "Resumed")
        await use("salon unseat", CAST[1], character=CAST[1])
        await use("salon seat", "active", character=CAST[1])
        await use("salon scenario", "is set", text=text(40))
        await use("salon settings", "medium", length="medium")
        await use("salon open", "is open", room=spare_room)
        await self._confirm("salon close", "Closed", room=spare_room)
        await use("campaign rename", "Renamed", name=self._prose.words(3))
        await use("persona set", "Gwyn", name="Gwyn")
        await use("persona clear", "Gwen")
        await use("server settings", "Paris", timezone="Europe/Paris")
        await use("character edit", "Saved", character=LEAD, field="personality", file=("a.txt", text(60).encode()))
        await use("memory add", "remembers", character=LEAD, text=text(16))
        offered = await self._stage.slash("memory pin", focused="memory", character=LEAD, memory="")
        newest = offered.answer["choices"][0]["value"]
        await use("memory pin", "Pinned", character=LEAD, memory=newest)
        await use("memory delete", "Deleted", character=LEAD, memory=newest)

    async def _confide(self):
        use, text = self._use, self._prose.text
        await use("whisper", "whisper", to=LEAD, text=text(12))
        await use("mail", "on its way", to=LEAD, text=text(30))
        await use("inform", LEAD, to=LEAD, text=text(12))
        await use("informs", "Withdraw")
        await use("announce", "", text=text(12))
        await use("inbox", "whispers to")
        await use("whispers show", "whispers to")

    async def _moderate(self):
        use, topic = self._use, self._prose.words(2)
        await use("limits add", "next line", topic=topic)
        await use("limits list", "all-ages")
        await use("limits remove", "Lifted", topic=topic)
        await use("moderate review", "Nothing")
        await use("moderate list", "Nobody")
        await use("server players", "Each player", own_characters=1)
        await use("mine list", "Approved")
        await use("usage", "calls", by="player", days=90)

    async def _move_cards(self):
        for name, card in self._cards.items():
            remark = f", {len(card[1]) / 2**20:.1f} MB"
            await self._use("character import", "in the cast", remark, file=card)
            for kind in ("png", "charx"):
                await self._use("character export", f".{kind}", f"{remark}, {kind}", character=name, format=kind)
            await self._confirm("character delete", "is deleted", character=name)
