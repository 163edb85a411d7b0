"""What every part of a scene works with."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from cachetools import LRUCache

from bot.characters.cast import Cast
from bot.domain.base import Clock
from bot.domain.safety import Concern
from bot.domain.salon import Salon
from bot.domain.spending import Bill
from bot.llm.budgets import Caps
from bot.llm.gate import Gate
from bot.llm.profiles import Profiles
from bot.llm.provider import Provider
from bot.llm.retries import Models
from bot.memory.clerk import Clerk
from bot.memory.librarian import Librarian
from bot.memory.recall import Embedder, Recall
from bot.storage.database import Database, Transaction
from bot.storage.journal import Journal
from bot.turns.pacing import RateLimit

from .delivery import Delivery
from .director import Director
from .lore.library import Library
from .workers import Workers

INTERRUPTIONS_PER_MINUTE = 3
ROLLS_PER_MINUTE = 20
VERDICTS_KEPT = 4096
PICTURES_AT_ONCE = 2
"""For some providers litellm holds one of the loop's few threads until the picture comes."""
STAFF_AT_ONCE = 8
"""Calls, so that a backlog does not use up the rate limit that a provider gives the voices too."""


class House:
    delivery: Delivery
    """Set by the client, which needs the house first."""
    director: Director

    def __init__(
        self,
        db: Database,
        home: Path,
        profiles: Profiles,
        provider: Provider,
        caps: Caps,
        clock: Clock,
        chance: Random,
        embedder: Embedder | None = None,
    ) -> None:
        self.db, self.profiles, self.caps, self.clock, self.chance = db, profiles, caps, clock, chance
        self.home = home
        self.cast = Cast(db, home / "vaults")
        self.journal = Journal(home)
        self.lore = Library(db, self.cast)
        self.models = Models(Gate(db, provider, clock))
        clerk = Clerk(self.models, profiles.chain(profiles.utility.name)) if profiles.utility else None
        self.embedder = embedder
        self.recall = Recall(db, embedder)
        self.librarian = Librarian(db, self.cast, self.recall, clerk)
        self.staff_desks = asyncio.Semaphore(STAFF_AT_ONCE)
        self.staff_progress = asyncio.Event()
        self.easels = asyncio.Semaphore(PICTURES_AT_ONCE)
        self.faces: dict[int, dict[int, str]] = {}
        """By Salon and character: the painted portrait that it speaks under."""
        self.rate_limit = RateLimit(caps.rounds_per_minute)
        self.interruptions = RateLimit(INTERRUPTIONS_PER_MINUTE)
        self.rolls = RateLimit(ROLLS_PER_MINUTE)
        self.x_cards = RateLimit(2, timedelta(minutes=10))
        self.requests = RateLimit(10, timedelta(minutes=10))
        """Reports, new limits, submissions and chats: what takes a moderator's or the table's attention."""
        self.verdicts: LRUCache[str, frozenset[Concern]] = LRUCache(VERDICTS_KEPT)
        """By a text's digest, so that a line screened before it was saved is not classified again after."""
        self.workers = Workers()
        self.salon_ids: dict[int, int] = {}
        """By channel, so that talk outside a Salon is dropped without a look at the database."""
        self.typists: defaultdict[int, dict[int, datetime]] = defaultdict(dict)
        """By Salon: who was last seen typing when."""
        self.latest_posts: dict[int, int] = {}
        """By Salon, so that Discord's echo of a post is known without a look at the database."""
        self.failed_deliveries: Counter[int] = Counter()

    def bill(self, salon: Salon, purpose: str, character_id: int | None = None, turn_id: int | None = None) -> Bill:
        further = self.director.budgets(salon, purpose) if salon.unattended else ()
        return Bill(
            purpose=purpose,
            budgets=(*self.caps.budgets(salon.server, self.clock()), *further),
            server_id=salon.server.id,
            salon_id=salon.id,
            character_id=character_id,
            turn_id=turn_id,
        )

    @asynccontextmanager
    async def overruling(self, salon_id: int) -> AsyncIterator[Transaction]:
        """A transaction that makes the turn in flight out of date. That turn is stopped before it can be saved."""
        async with self.db.transaction() as tx:
            yield tx
        self.workers.interrupt(salon_id)
