"""Salons and their seats."""

import json
from collections.abc import Sequence
from typing import Any

from bot.domain.line import Audience
from bot.domain.salon import Place, Salon, Seat

from . import audiences, campaigns, lore, paintings, shared_tools, state, wardrobe
from .database import Reader, Transaction

# One query, since every turn begins with it.
_SALON = f"""SELECT json_object(
    'id', s.id, 'state', s.state, 'pace', s.pace, 'length', s.length, 'chain_cap', s.chain_cap,
    'scenario', s.scenario, 'greeting', json(s.greeting), 'begun', s.begun, 'disclosure', s.disclosure,
    'opened_after', s.opened_after, 'safeguards', s.safeguards, 'own_template', json(s.template),
    'audience_id', s.audience_id, 'floor', json(s.floor), 'campaign', {campaigns.AS_JSON},
    'place', json_object('channel_id', s.channel_id, 'parent_id', s.parent_id, 'for_adults', c.mature),
    'mature', s.mature, 'owner_id', s.owner_id, 'has_proxies', s.has_proxies, 'dice', json(s.dice),
    'sources', json(s.sources), 'clocked_through', s.clocked_through,
    'barred_ids', json((SELECT json_group_array(account_id) FROM sanctions
        WHERE server_id = s.server_id AND campaign_id IN (0, c.id))),
    'server', json_object(
        'id', s.server_id, 'gm_role_id', v.gm_role_id, 'zone_name', v.zone_name,
        'caps_lifted_until', v.caps_lifted_until, 'enclave_tokens', coalesce(v.enclave_tokens, 0),
        'rules', json(coalesce(v.rules, '{{}}'))),
    'seats', json((SELECT json_group_array(json_object(
        'status', status, 'profile', profile, 'prompt', prompt, 'talkativeness', talkativeness,
        'window_from', window_from, 'seated_by', seated_by, 'courier_id', courier_id, 'subprompts', json(subprompts),
        'narrates', narrates,
        'character', json_object('id', character_id, 'server_id', server_id, 'name', name, 'folder', folder)))
        FROM (SELECT seats.*, name, folder FROM seats JOIN characters ON characters.id = character_id
            WHERE salon_id = s.id ORDER BY seats.id))),
    'cues', json((SELECT json_group_array(json_object(
        'id', id, 'kind', kind, 'character_id', character_id, 'account_id', account_id, 'line_id', line_id,
        'hint', hint, 'by_courier', by_courier)) FROM (SELECT * FROM cues WHERE salon_id = s.id ORDER BY id))),
    'feed_channel_id', s.feed_channel_id, 'unattended', s.unattended,
    'tool_switches', json(s.tool_switches),
    'withholds_destructive', EXISTS (SELECT 1 FROM enclaves WHERE salon_id = s.id AND NOT destructive),
    'lantern', json(s.lantern),
    'purse', json((SELECT json_object('run_id', run_id, 'usd', usd) FROM enclaves WHERE salon_id = s.id AND run_id)),
    'pending', json_object(
        'outfits', {wardrobe.IN_USE},
        'paintings', {paintings.ARE_DUE},
        'errands', EXISTS (SELECT 1 FROM errands WHERE salon_id = s.id),
        'missives', EXISTS (SELECT 1 FROM missives WHERE salon_id = s.id),
        'dispatches', EXISTS (SELECT 1 FROM dispatches WHERE salon_id = s.id),
        'lore', {lore.IN_SALON},
        'state', {state.IN_USE},
        'rememberers', json((SELECT json_group_array(character_id) FROM seats t WHERE salon_id = s.id AND EXISTS (
            SELECT 1 FROM memories
            WHERE character_id = t.character_id AND behind IS NULL AND NOT pinned AND campaign_id = c.id
            UNION ALL SELECT 1 FROM memories
            WHERE character_id = t.character_id AND behind IS NULL AND NOT pinned AND campaign_id IS NULL))),
        'writers', json((SELECT json_group_array(character_id) FROM seats t WHERE salon_id = s.id AND EXISTS (
            SELECT 1 FROM document_entries WHERE campaign_id = c.id AND character_id = t.character_id))),
        'custom_tools', {shared_tools.IN_USE},
        'informs', EXISTS (SELECT 1 FROM informs_owed WHERE salon_id = s.id),
        'letters', EXISTS (SELECT 1 FROM letters WHERE campaign_id = s.campaign_id AND copy_id IS NULL)),
    'has_undelivered', EXISTS (SELECT 1 FROM outbox WHERE salon_id = s.id))
FROM salons s JOIN campaigns c ON c.id = s.campaign_id LEFT JOIN servers v ON v.id = s.server_id"""


async def _where(db: Reader, condition: str, *values: Any) -> list[Salon]:
    return [Salon.model_validate_json(row[0]) for row in await db.rows(f"{_SALON} WHERE {condition}", values)]


async def get(db: Reader, salon_id: int) -> Salon:
    return (await _where(db, "s.id = ?", salon_id))[0]


async def in_channel(db: Reader, channel_id: int) -> Salon | None:
    return next(iter(await _where(db, "s.channel_id = ? AND s.state != 'closed'", channel_id)), None)


async def running(db: Reader) -> list[Salon]:
    return await _where(db, "s.state != 'closed'")


async def of_campaign(db: Reader, campaign_id: int) -> list[Salon]:
    return await _where(db, "s.campaign_id = ? AND s.state != 'closed'", campaign_id)


async def of_server(db: Reader, server_id: int) -> list[Salon]:
    return await _where(db, "s.server_id = ? AND s.state != 'closed'", server_id)


async def chats_of(db: Reader, server_id: int, account_id: int) -> list[Salon]:
    return await _where(db, "s.server_id = ? AND s.owner_id = ? AND s.state != 'closed'", server_id, account_id)


async def under(db: Reader, channel_id: int) -> list[Salon]:
    """The Salons in a channel and its threads."""
    return await _where(db, "? IN (s.channel_id, s.parent_id) AND s.state != 'closed'", channel_id)


async def seating(db: Reader, character_id: int) -> list[Salon]:
    return await _where(
        db,
        "s.state != 'closed' AND s.id IN (SELECT salon_id FROM seats WHERE character_id = ? AND status != 'removed')",
        character_id,
    )


async def awaiting(db: Reader, server_id: int, account_id: int) -> list[Salon]:
    """The Salons whose rounds wait for this player, or are going to."""
    return await _where(
        db,
        """s.server_id = ? AND s.state != 'closed' AND ? IN (
            SELECT value FROM json_each(s.floor, '$.roster') UNION SELECT value FROM json_each(s.floor, '$.posted'))""",
        server_id,
        account_id,
    )


async def knowing(db: Reader, server_id: int, account_id: int) -> list[Salon]:
    """The Salons, closed ones too, whose floors have this player's name."""
    known = "SELECT json_extract(value, '$.account_id') FROM json_each(s.floor, '$.players')"
    return await _where(db, f"s.server_id = ? AND ? IN ({known})", server_id, account_id)


async def create(
    tx: Transaction, server_id: int, campaign_id: int, place: Place, *, private_thread: bool, after_message: int
) -> Salon:
    salon_id = await tx.insert(
        "salons",
        server_id=server_id,
        campaign_id=campaign_id,
        private_thread=private_thread,
        scenario=next((each.text for each in await campaigns.scenarios(tx, campaign_id) if each.is_default), ""),
        opened_after=after_message,
        skip_through=after_message,
        channel_id=place.channel_id,
        parent_id=place.parent_id,
    )
    await change(tx, salon_id, audience_id=await audiences.intern(tx, server_id, salon_id, Audience(public=True)))
    return await get(tx, salon_id)


async def change(tx: Transaction, salon_id: int, **settings: Any) -> None:
    await tx.update("salons", salon_id, **settings)


async def save_seat(tx: Transaction, salon_id: int, seat: Seat) -> None:
    """From here on, public lines belong to those who are present after this change."""
    server_id = seat.character.server_id
    await tx.run(
        """INSERT INTO seats (server_id, salon_id, character_id, status, profile, prompt, talkativeness)
        VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET status = excluded.status, profile = excluded.profile,
            prompt = excluded.prompt, talkativeness = excluded.talkativeness""",
        (server_id, salon_id, seat.character.id, seat.status, seat.profile, seat.prompt, seat.talkativeness),
    )
    await tx.run(
        """UPDATE seats SET seated_by = ?, courier_id = ?, subprompts = ?, narrates = ?
        WHERE salon_id = ? AND character_id = ?""",
        (seat.seated_by, seat.courier_id, json.dumps(seat.subprompts), seat.narrates, salon_id, seat.character.id),
    )
    present = frozenset(each.character.id for each in (await get(tx, salon_id)).present)
    audience = Audience(public=True, character_ids=present)
    await change(tx, salon_id, audience_id=await audiences.intern(tx, server_id, salon_id, audience))


async def tick(tx: Transaction, salon_id: int, character_id: int, keys: Sequence[str]) -> None:
    await tx.run(
        "UPDATE seats SET subprompts = ? WHERE salon_id = ? AND character_id = ?",
        (json.dumps(keys), salon_id, character_id),
    )


async def untick_everywhere(tx: Transaction, character_id: int, key: str) -> None:
    await tx.run(
        """UPDATE seats SET subprompts = (SELECT json_group_array(value) FROM json_each(subprompts) WHERE value != ?)
        WHERE character_id = ?""",
        (key, character_id),
    )


async def move_window(tx: Transaction, salon_id: int, character_id: int, line_id: int) -> None:
    await tx.run(
        "UPDATE seats SET window_from = ? WHERE salon_id = ? AND character_id = ?", (line_id, salon_id, character_id)
    )


async def skip_message(tx: Transaction, salon_id: int, message_id: int) -> None:
    await tx.run("UPDATE salons SET skip_through = max(skip_through, ?) WHERE id = ?", (message_id, salon_id))


async def seen_through(db: Reader, salon_id: int) -> int:
    """The newest player's message that was taken in, or passed over on purpose."""
    [row] = await db.rows(
        """SELECT max(skip_through, coalesce(
            (SELECT max(message_id) FROM lines WHERE salon_id = :salon AND message_id IS NOT NULL), 0))
        FROM salons WHERE id = :salon""",
        {"salon": salon_id},
    )
    return int(row[0])


async def first_mention(tx: Transaction, salon: Salon, topic: str, now: float, until: float) -> bool:
    """Whether the Host has yet to raise this topic. If so, it counts as raised until the given time."""
    return bool(
        await tx.rows(
            """INSERT INTO said_once VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET until = excluded.until WHERE until <= ? RETURNING 1""",
            (salon.server.id, salon.id, topic, until, now),
        )
    )


async def unfinished(db: Reader, server_id: int) -> list[int]:
    """The Salons that are not closed, or still owe a post."""
    rows = await db.rows(
        """SELECT id FROM salons WHERE server_id = ?
            AND (state != 'closed' OR EXISTS (SELECT 1 FROM outbox WHERE salon_id = salons.id)
                OR EXISTS (SELECT 1 FROM missives WHERE salon_id = salons.id))""",
        (server_id,),
    )
    return [row[0] for row in rows]
