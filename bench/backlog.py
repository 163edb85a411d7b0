"""A long campaign, written by Soirée's own storage, Librarian and indexer while the bot is stopped.

It differs from one that was played in that its vectors are random, since embedding 100,000 lines takes many minutes,
and its characters' lines have no rows of turns or spending.
"""

from datetime import UTC, datetime, timedelta
from random import Random
from typing import NamedTuple

from bot.characters.cards import read_card
from bot.domain.line import Kind, Post
from bot.domain.prose import digest
from bot.domain.request import Completion
from bot.llm.budgets import Caps
from bot.llm.profiles import load_profiles
from bot.memory.librarian import CHAPTER, Librarian
from bot.scenes.house import House
from bot.storage import jobs, lines, memories, messages, outbox, salons, search_index

from .cards import json_card
from .clerk import fill_form
from .embedding import MODEL, RandomVectors
from .inline_database import inline_database
from .model_server import STAFF, VOICE
from .prose import Prose
from .report import progress
from .stage import LEAD

BETWEEN_LINES = timedelta(minutes=2)


class Filled(NamedTuple):
    memories: int
    megabytes: float


async def long_campaign(stage, count):
    """Open a Salon with `count` lines between a player and one character, and restart the bot on it."""
    await stage.open_salon([LEAD])
    await stage.play_round()  # The bot makes its webhook.
    await stage.bot.stop()
    remembered = await write_season(stage, count)
    await stage.start()
    return Filled(remembered, (stage.home / "soiree.db").stat().st_size / 2**20)


async def write_season(stage, count, understudies=()):
    """Into the one Salon of a bot that has stopped. Gives how many memories its character is left with."""
    with progress(f"Writing {count:,} lines"), inline_database(stage.home / "soiree.db") as db:
        return await _Campaign(stage, db, count).write(understudies)


class _ScriptedStaff:
    def __init__(self):
        self._prose = Prose("earlier staff")

    async def complete(self, profile, request):
        return Completion(text=fill_form(self._prose, [message.text for message in request.messages]))


class _NothingRelated:
    """The scripted staff never read the related memories that a real model is shown, and finding them is slow."""

    async def memories_like(self, *_):
        return []


class _Campaign:
    def __init__(self, stage, db, count):
        self._guild, self._db, self._count, self._prose = stage.guild, db, count, Prose("backlog")
        self._now = datetime.now(UTC) - count * BETWEEN_LINES
        profiles = load_profiles(stage.home / "profiles.toml", VOICE, STAFF)
        staff, vectors = _ScriptedStaff(), RandomVectors()
        self._house = House(db, stage.home, profiles, staff, Caps(), lambda: self._now, Random(0), vectors)
        self._librarian = Librarian(db, self._house.cast, _NothingRelated(), self._house.librarian.clerk)

    async def write(self, understudies):
        db = self._db
        [salon] = await salons.running(db)
        rounds = self._count // 2 - 1
        for done in range(0, rounds, CHAPTER // 2):
            await self._play(salon, min(CHAPTER // 2, rounds - done))
            await self._do_staff_work(salon)
        assert not await search_index.unembedded(db, salon.campaign.id, MODEL, 1), "the bot would embed while timed"
        for name in understudies:
            filename, content = json_card(name)
            await self._house.cast.add(salon.server.id, read_card(content, filename))
        return len(await memories.of_character(db, salon.campaign.id, salon.cast[0].character.id))

    async def _play(self, salon, rounds):
        async with self._db.transaction() as tx:
            for _ in range(rounds):
                self._now += 2 * BETWEEN_LINES
                heard = await self._player_line(tx, salon)
                said = await self._character_line(tx, salon, heard)
            await outbox.abandon(tx, salon.id)  # They are in the channel already.
            floor = salon.floor.model_copy(update={"heard_through": said})
            await salons.change(tx, salon.id, floor=floor.model_dump_json())

    async def _player_line(self, tx, salon):
        text, player = self._prose.player_line(), self._guild.player
        message = self._guild.post_as_player(text)
        # The digest is of the text and its attachments. Another would look like an edit when the bot catches up.
        details = {"account_id": int(player["id"]), "message_id": int(message["id"]), "digest": digest(f"{text}[]")}
        return await lines.add(tx, salon.id, Kind.PLAYER, player["username"], text, self._now, speaks=True, **details)

    async def _character_line(self, tx, salon, follows):
        text, [hook_id] = self._prose.character_line(), self._guild.webhooks
        message = self._guild.post_by_webhook(hook_id, {"username": LEAD, "content": text})
        details = {"character_id": salon.cast[0].character.id, "follows": follows}
        line_id = await lines.add(tx, salon.id, Kind.CHARACTER, LEAD, text, self._now, **details)
        await messages.record(tx, line_id, Post(message_id=message["id"], webhook_id=hook_id, digest=digest(text)))
        return line_id

    async def _do_staff_work(self, salon):
        await self._librarian.close_chapters(salon.id)
        while job := await jobs.next_in(self._db, salon.id, self._now.timestamp()):
            await self._librarian.do(salon, job, self._house.bill(salon, job.desk, job.character_id))
        await self._house.recall.index(salon.id)
