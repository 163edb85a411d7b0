"""The staff's queue: the chapters and readings that are not done."""

from typing import Literal

from bot.domain.base import Noun

from .database import Reader, Transaction

Desk = Literal["chapters", "readings"]
_DESKS: tuple[Desk, ...] = ("chapters", "readings")
_PARTS_DONE = "NOT (level AND EXISTS (SELECT 1 FROM chapters WHERE parent_id = j.id AND NOT done))"


class Job(Noun):
    desk: Desk
    id: int
    first_line: int
    last_line: int
    revision: int
    attempts: int
    due_at: float
    level: int
    audience_id: int | None
    character_id: int | None


class Backlog(Noun):
    jobs: int
    waiting: int
    """Those of them that run only on a GM's word."""
    text_bytes: int


async def next_in(db: Reader, salon_id: int, now: float) -> Job | None:
    """Of those that are due, the earliest in the story; else the one that falls due first."""
    common = "id, first_line, last_line, revision, attempts, due_at"
    rows = await db.rows(
        f"""SELECT * FROM (
            SELECT 'chapters' AS desk, {common}, level, audience_id, NULL AS character_id FROM chapters j
            WHERE salon_id = :salon AND NOT done AND due_at IS NOT NULL AND {_PARTS_DONE}
            UNION ALL SELECT 'readings', {common}, 0, audience_id, character_id FROM readings
            WHERE salon_id = :salon AND NOT done AND due_at IS NOT NULL
        ) ORDER BY max(due_at, :now), last_line, level, desk, id LIMIT 1""",
        {"salon": salon_id, "now": now},
    )
    return Job(**rows[0]) if rows else None


async def may_have_work(db: Reader, salon_id: int, chapter: int) -> bool:
    """One quick look, since it follows every round."""
    [(found,)] = await db.rows(
        """SELECT EXISTS (SELECT 1 FROM chapters WHERE salon_id = :salon AND NOT done)
        OR EXISTS (SELECT 1 FROM readings WHERE salon_id = :salon AND NOT done)
        OR EXISTS (SELECT 1 FROM lines WHERE salon_id = :salon AND text != '' AND kind != 'notice'
            AND id > (SELECT chaptered_through FROM salons WHERE id = :salon) LIMIT 1 OFFSET :chapter - 1)""",
        {"salon": salon_id, "chapter": chapter},
    )
    return bool(found)


async def salons_with_work(db: Reader) -> list[int]:
    """A closed Salon also has its last lines to fold. An imported one that has no channel yet may go on."""
    rows = await db.rows(
        """SELECT salon_id FROM chapters WHERE NOT done AND due_at IS NOT NULL
        UNION SELECT salon_id FROM readings WHERE NOT done AND due_at IS NOT NULL
        UNION SELECT id FROM salons s WHERE state = 'closed' AND channel_id AND EXISTS (
            SELECT 1 FROM lines WHERE salon_id = s.id AND id > s.chaptered_through
                AND text != '' AND kind != 'notice' AND NOT private)"""
    )
    return [row[0] for row in rows]


async def finish(tx: Transaction, job: Job) -> bool:
    """False if its sources have changed since it began, and its work must be thrown away."""
    sql = f"UPDATE {job.desk} SET done = 1 WHERE id = ? AND revision = ? AND NOT done RETURNING 1"
    return bool(await tx.rows(sql, (job.id, job.revision)))


async def fail(tx: Transaction, job: Job, due_at: float | None) -> None:
    sql = f"UPDATE {job.desk} SET attempts = attempts + 1, due_at = ? WHERE id = ? AND revision = ?"
    await tx.run(sql, (due_at, job.id, job.revision))


async def postpone(tx: Transaction, salon_id: int, until: float | None) -> None:
    """All of a Salon's work; with no time, until a GM's word."""
    for desk in _DESKS:
        await tx.run(f"UPDATE {desk} SET due_at = max(due_at, ?) WHERE salon_id = ? AND NOT done", (until, salon_id))


_IN_CAMPAIGN = "j.salon_id IN (SELECT id FROM salons WHERE campaign_id = :campaign)"
_CHOSEN = f"{_IN_CAMPAIGN} AND j.character_id = coalesce(:character, j.character_id)"
_BYTES = """(SELECT total(length(CAST(text AS BLOB))) FROM lines l WHERE l.salon_id = j.salon_id
    AND l.id BETWEEN j.first_line AND j.last_line AND text != '' AND kind != 'notice')"""


async def backlog(db: Reader, campaign_id: int) -> Backlog:
    [row] = await db.rows(
        f"""SELECT count(*) AS jobs, total(due_at IS NULL) AS waiting, total(size) AS text_bytes FROM (
            SELECT due_at, iif(level, 0, {_BYTES}) AS size FROM chapters j WHERE NOT done AND {_IN_CAMPAIGN}
            UNION ALL SELECT due_at, {_BYTES} FROM readings j WHERE NOT done AND {_IN_CAMPAIGN})""",
        {"campaign": campaign_id},
    )
    return Backlog(**row)


async def left(db: Reader, campaign_id: int, now: float) -> tuple[int, int]:
    """How many jobs a campaign has, and how many of them can be done now."""
    [row] = await db.rows(
        f"""SELECT count(*), total(due) FROM (
            SELECT due_at <= :now AND {_PARTS_DONE} AS due FROM chapters j WHERE NOT done AND {_IN_CAMPAIGN}
            UNION ALL SELECT due_at <= :now FROM readings j WHERE NOT done AND {_IN_CAMPAIGN})""",
        {"campaign": campaign_id, "now": now},
    )
    return row[0], int(row[1])


async def release(tx: Transaction, campaign_id: int) -> set[int]:
    """Make all of a campaign's work due. Gives the Salons that have any."""
    salon_ids: set[int] = set()
    for desk in _DESKS:
        sql = f"UPDATE {desk} AS j SET due_at = 0, attempts = 0 WHERE NOT done AND {_IN_CAMPAIGN} RETURNING salon_id"
        salon_ids.update(row[0] for row in await tx.rows(sql, {"campaign": campaign_id}))
    return salon_ids


async def all_readings(db: Reader, campaign_id: int, character_id: int | None) -> Backlog:
    """What `reread` would queue."""
    [row] = await db.rows(
        f"SELECT count(*) AS jobs, 0 AS waiting, total({_BYTES}) AS text_bytes FROM readings j WHERE {_CHOSEN}",
        {"campaign": campaign_id, "character": character_id},
    )
    return Backlog(**row)


_AGAIN = "done = 0, revision = revision + 1, attempts = 0, due_at = 0"


async def reread(tx: Transaction, campaign_id: int, character_id: int | None) -> set[int]:
    """Queue one character's readings again, or everyone's. Gives their Salons."""
    rows = await tx.rows(
        f"UPDATE readings AS j SET {_AGAIN} WHERE {_CHOSEN} RETURNING salon_id",
        {"campaign": campaign_id, "character": character_id},
    )
    return {row[0] for row in rows}


async def reread_next(tx: Transaction, job: Job) -> None:
    await tx.run(
        f"""UPDATE readings SET {_AGAIN} WHERE done AND id = (
            SELECT min(n.id) FROM readings r JOIN readings n USING (salon_id, character_id)
            WHERE r.id = ? AND n.last_line > r.last_line)""",
        (job.id,),
    )


async def salons_rereading(db: Reader, campaign_id: int) -> list[int]:
    sql = f"SELECT DISTINCT salon_id FROM readings j WHERE NOT done AND due_at = 0 AND {_IN_CAMPAIGN}"
    return [row[0] for row in await db.rows(sql, {"campaign": campaign_id})]
