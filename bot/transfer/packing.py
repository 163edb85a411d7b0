"""Reading a house into records, a batch at a time. Each batch is worked out only as it is iterated, in a thread."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bot.characters.cast import Cast
from bot.characters.layout import PROPERTIES, PROSE
from bot.characters.vault import open_vault, read_writings
from bot.characters.wardrobe import read_wardrobe
from bot.domain.character import Character
from bot.domain.enclave import Terms
from bot.domain.line import GAME_MASTER
from bot.domain.lore import Owner, Scope
from bot.domain.people import Campaign
from bot.domain.salon import Salon, State
from bot.storage import campaigns, enclaves, exports, lore, players, salons, shared_tools, views, wardrobe
from bot.storage.database import Reader

from .progress import Progress
from .records import (
    Chair,
    Changed,
    Circle,
    Correction,
    Forerunner,
    Guest,
    Informed,
    Letter,
    Lore,
    LoreTimers,
    Part,
    Reading,
    Record,
    Regular,
    Remembered,
    Said,
    Scene,
    Setting,
    Situation,
    Tick,
    Told,
    VaultFile,
    Worn,
    Written,
)
from .trunk import C

Batch = Iterable[Record]
_LINES_TO_A_VAULT = 100
"""For the progress bar."""


class Selection(NamedTuple):
    """Whoever makes one has checked that its asker runs the campaign."""

    server_id: int
    characters: Sequence[Character] = ()
    """Besides those who have a part in the scenes."""
    campaign: Campaign | None = None
    salon_ids: Sequence[int] = ()
    channel_names: Mapping[int, str] = {}


def _parsed(kind: type[C], rows: Iterable[str]) -> Iterator[C]:
    return map(kind.model_validate_json, rows)


class Packer:
    def __init__(self, db: Reader, cast: Cast, selection: Selection, progress: Progress) -> None:
        self._db, self._cast, self._selection, self._progress = db, cast, selection, progress
        self._done = self._total = 0

    async def batches(self) -> AsyncIterator[Batch]:
        db, (_, chosen, campaign, salon_ids, _) = self._db, self._selection
        rows = await exports.characters_of(db, campaign.id, salon_ids) if campaign else []
        cast = {each.id: each for each in (*chosen, *(Character(**row) for row in rows if not row["deleted"]))}
        self._total = _LINES_TO_A_VAULT * len(cast) + sum([await exports.line_count(db, each) for each in salon_ids])
        if campaign:
            yield [await self._setting(campaign), *await self._lore(Scope.CAMPAIGN, campaign.id)]
            yield [Guest(key=str(row["id"]), name=row["name"], gone=True) for row in rows if row["deleted"]]
        for character in cast.values():
            yield _vault(character, self._cast.folder(character), await self._lore(Scope.CHARACTER, character.id))
            self._advance(_LINES_TO_A_VAULT)
        for salon_id in salon_ids:
            async for batch in self._scene(await salons.get(db, salon_id)):
                yield batch
        if campaign:
            yield _parsed(Changed, await exports.state_changes(db, campaign.id, salon_ids))
            yield _parsed(Written, await exports.document_entries(db, campaign.id, salon_ids))
        after = 0
        while page := await exports.memories(db, cast, campaign.id if campaign else None, salon_ids, after):
            after = json.loads(page[-1])["number"]
            yield _parsed(Remembered, page)

    def _advance(self, count: int) -> None:
        self._done += count
        self._progress(self._done, self._total)

    async def _setting(self, campaign: Campaign) -> Setting:
        """Only the personas of those who have played in these scenes."""
        db, salon_ids = self._db, self._selection.salon_ids
        played = [each for salon_id in salon_ids for each in _parsed(Regular, await exports.players(db, salon_id))]
        accounts = {int(each.account or 0) for each in played}
        strangers = accounts - {int(each.account or 0) for each in played if not each.is_stranger}
        personas = await players.personas(db, self._selection.server_id, campaign.id, accounts, strangers)
        return Setting(
            **campaign.model_dump(include={"name", "instructions", "template", "age_restricted", "mature"}),
            scenarios=tuple(Situation(**each.model_dump()) for each in await campaigns.scenarios(db, campaign.id)),
            lines=tuple(each.topic for each in campaign.boundaries if not each.is_veil),
            veils=tuple(each.topic for each in campaign.boundaries if each.is_veil),
            personas=tuple(Part(account=str(key), **each.model_dump()) for key, each in personas.items()),
            wardrobe=tuple(await wardrobe.shared(db, campaign.id)),
            opened=tuple(str(each.id) for each in campaign.opened),
            tools=tuple((await shared_tools.of_campaign(db, campaign.id)).values()),
        )

    async def _lore(self, scope: Scope, owner_id: int) -> list[Lore]:
        return [
            Lore.model_validate(
                {"scope": scope, "owner": str(owner_id), "form": each.form, "name": each.name}
                | {"content": await lore.content(self._db, each.id)}
            )
            for each in await lore.attached(self._db, self._selection.server_id, [Owner(scope, owner_id)])
        ]

    async def _scene(self, salon: Salon) -> AsyncIterator[Batch]:
        db = self._db
        yield [await self._opening(salon), *await self._lore(Scope.SALON, salon.id)]
        yield _parsed(Circle, await exports.circles(db, salon.id))
        yield _parsed(Informed, await exports.informs(db, salon.id))
        yield _parsed(Worn, await exports.dressings(db, salon.id))
        yield _parsed(Correction, await exports.corrections(db, salon.id))
        yield _parsed(Letter, await exports.letters(db, salon.id))
        yield _parsed(Tick, await exports.ticks(db, salon.id))
        yield _parsed(LoreTimers, await exports.lore_timers(db, salon.id))
        after = 0
        while after != views.LATEST:
            page = await exports.lines(db, salon.id, after)
            said = await asyncio.to_thread(list, _parsed(Said, page))
            through = (said[-1].number or 0) if len(said) == exports.PAGE else views.LATEST
            yield await self._with_pictures(salon, said)
            yield _parsed(Told, await exports.chapters(db, salon.id, after, through))
            yield _parsed(Reading, await exports.readings(db, salon.id, after, through))
            self._advance(len(said))
            after = through

    async def _opening(self, salon: Salon) -> Scene:
        facts, channel_id = await exports.scene_facts(self._db, salon.id), salon.place.channel_id
        waiting = facts["terms"] and Terms.model_validate_json(facts["terms"])
        seats = [
            Chair(
                **seat.model_dump(exclude={"character"}),
                character=str(seat.character.id),
                since=await exports.first_heard(self._db, salon.id, seat.character.id),
            )
            for seat in salon.seats
        ]
        return Scene(
            **salon.model_dump(include={"scenario", "pace", "length", "chain_cap", "safeguards", "mature"}),
            key=str(salon.id),
            title=facts["title"] or self._selection.channel_names.get(channel_id) or f"Scene {salon.id}",
            seats=tuple(seats),
            ended=salon.state == State.CLOSED and bool(channel_id),
            enclave=(await enclaves.get(self._db, salon.id)).terms if salon.unattended else waiting,
            template=salon.own_template,
            dice=salon.dice.model_copy(update={"role_id": None}),
            tool_switches=salon.tool_switches,
            picture_style=salon.lantern.style,
            sources=tuple(Forerunner(scene=str(each.salon_id), **each.model_dump()) for each in salon.sources),
            clocked_through=salon.clocked_through,
            chaptered_through=facts["chaptered_through"],
            speakers=tuple(map(str, salon.floor.speakers)),
            players=tuple(_parsed(Regular, await exports.players(self._db, salon.id))),
        )

    async def _with_pictures(self, salon: Salon, said: list[Said]) -> list[Said]:
        line_ids = [each.number or 0 for each in said if each.picture_count]
        kept = await views.pictures(self._db, GAME_MASTER, salon.id, line_ids) if line_ids else []
        return [
            each.model_copy(update={"pictures": tuple(jpeg for line_id, jpeg in kept if line_id == each.number)})
            if each.picture_count
            else each
            for each in said
        ]


def _vault(character: Character, folder: Path, attached: list[Lore]) -> Iterator[Record]:
    """Whole, with an empty file for each that a vault may lack here and not elsewhere."""
    vault, key = open_vault(folder), str(character.id)
    portrait = next((path.relative_to(folder).as_posix() for path in vault.avatars()), None)
    writings, items = read_writings(vault), read_wardrobe(vault).items
    yield Guest(key=key, name=character.name, writings=writings, wardrobe=items, vault=key, portrait=portrait)
    yield from attached
    for name in (PROPERTIES, *PROSE.values()):
        if not vault.has(name):
            yield VaultFile(vault=key, path=name, content=b"")
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            # A link may lead to anything on the machine.
            if path.is_file() and not path.is_symlink():
                yield VaultFile(vault=key, path=path.relative_to(folder).as_posix(), content=vault.read(path))
