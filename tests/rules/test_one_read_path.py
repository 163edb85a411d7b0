"""Rule 1: a character is told only what it witnessed, as that now stands."""

import re
from itertools import count
from random import Random

import pytest

from bot.domain.errors import SoireeError
from bot.domain.salon import SeatStatus
from bot.scenes import seating
from bot.scenes.players import personas
from tests.support.scene import GM, KIT, LOU, Scene

CAST = ("Mira", "Bram", "Cato")
MARK = re.compile(r"mark\d+")


class Evening:
    """Random play in which every line bears a mark, with its own record of who was there for each."""

    def __init__(self, scene, chance):
        self.scene, self.chance, self.numbers = scene, chance, count()
        self.present, self.witnesses, self.said = {"Mira"}, {}, {}
        self.breaches, self.marks_told = [], 0
        scene.model.voice = self.reply

    def mark(self, witnesses):
        self.witnesses[mark := f"mark{next(self.numbers)}"] = set(witnesses)
        return mark

    def reply(self, call):
        told = MARK.findall(call.text)
        self.marks_told += len(told)
        self.breaches += [(call.speaker, mark) for mark in told if call.speaker not in self.witnesses.get(mark, ())]
        return f"I hear you, {self.mark(self.present)}."

    async def speak(self):
        player, mark = self.chance.choice((KIT, LOU)), self.mark(self.present)
        text = self.chance.choice((f"Think of {mark}.", f"{self.chance.choice(CAST)}, recall {mark}."))
        self.said[await self.scene.say(player, text)] = player, mark

    async def come_or_go(self):
        name, status = self.chance.choice(CAST), self.chance.choice(list(SeatStatus))
        (self.present.add if status in (SeatStatus.ACTIVE, SeatStatus.SILENT) else self.present.discard)(name)
        await self.scene.seat(name, status=status)

    async def edit(self):
        if self.said:
            message_id, (player, old) = self.chance.choice(list(self.said.items()))
            self.said[message_id] = player, (new := self.mark(self.witnesses.pop(old)))
            await self.scene.edit(player, message_id, f"Rather, think of {new}.")

    async def delete(self):
        marks = {message_id: mark for message_id, (_, mark) in self.said.items()}
        marks |= {line.id: MARK.search(line.text)[0] for line in self.scene.lines}
        if marks:
            message_id = self.chance.choice(list(marks))
            del self.witnesses[marks[message_id]]
            self.said.pop(message_id, None)
            await self.scene.delete(message_id)

    async def nudge(self):
        if self.present:
            await self.scene.nudge(self.chance.choice(sorted(self.present)))


@pytest.mark.parametrize("seed", range(4))
async def test_no_prompt_holds_a_line_that_its_character_did_not_witness(house, seed):
    evening = Evening(await Scene.open(house, "Mira"), Random(seed))
    moves = (evening.speak, evening.come_or_go, evening.edit, evening.delete, evening.nudge)

    for move in evening.chance.choices(moves, weights=(6, 3, 1, 1, 1), k=70):
        await move()

    assert evening.breaches == []
    assert evening.marks_told > 100


async def test_nothing_crosses_between_servers(house):
    gm_abroad, kit_abroad = (person.model_copy(update={"server_id": 2}) for person in (GM, KIT))
    home = await Scene.open(house, "Mira", campaign="Fog")
    abroad = await Scene.open(house, "Mira", campaign="Fog", channel_id=200, gm=gm_abroad)
    await house.cast.edit(await home.character("Mira"), "personality", "You keep a heron.")
    await personas.adopt(house, KIT, None, "Heron", "")
    await home.say(KIT, "The password is heron.")
    await personas.look_on(house, KIT, looks_on=True)

    await abroad.say(kit_abroad, "What is the password?")

    assert "Kit: What is the password?" in abroad.prompt
    assert "heron" not in abroad.prompt.lower()
    with pytest.raises(SoireeError, match="not in this server's cast"):
        await abroad.do(seating.seat, await home.character("Mira"))
