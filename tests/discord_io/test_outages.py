"""Discord fails at the worst moment, and sometimes the process dies as well."""

from types import SimpleNamespace

import aiohttp
import discord
import pytest
from pydantic import SecretStr

from bot.cli import wiring
from bot.cli.settings import Settings
from bot.domain.errors import SoireeError

HISTORY = ("GET", "/channels/*/messages")


@pytest.fixture(autouse=True)
async def salon(party):
    await party.open("Mira")


@pytest.fixture
async def whispering(party):
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    await party.env.advance_time(5)


async def story(party):
    rows = await party.house.db.rows(
        "SELECT text FROM lines WHERE kind = 'player' AND text NOT IN ('', 'Psst.') ORDER BY id"
    )
    return [text for (text,) in rows]


@pytest.mark.parametrize("by_dm", [False, True])
@pytest.mark.parametrize("dies", [False, True])
async def test_a_line_heard_in_an_outage_neither_hides_nor_overtakes_the_gap(party, whispering, by_dm, dies):
    say = party.kit.send_dm if by_dm else lambda text: party.say(party.kit, text)
    async with party.down():
        await say("In the gap.")
        party.env.inject_error(*HISTORY, status=502, times=None)
    await say("After it.")

    party.backend.faults.clear()
    await (party.restart() if dies else party.env.advance_time(31))

    assert await story(party) == ["In the gap.", "After it."]


async def test_a_dm_is_not_turned_away_for_an_outage(party, whispering):
    party.env.inject_error("GET", "/guilds/*/members/*", status=503)
    await party.kit.send_dm("Are you there?")

    await party.env.advance_time(31)

    assert await story(party) == ["Are you there?"]
    assert [each.author.bot for each in party.kit.user.dm_channel.history()] == [False, True]


async def test_dms_changed_while_the_bot_is_down_change_the_story(party, whispering):
    edited, deleted = await party.kit.send_dm("The key is red."), await party.kit.send_dm("I am the thief.")

    async with party.down():
        await party.kit.user.edit(edited, "The key is blue.")
        await party.kit.user.delete(deleted)

    assert await story(party) == ["The key is blue."]


async def test_a_twin_that_could_not_be_deleted_is_deleted_later(party):
    await party.say(party.kit, "Hello.")
    [post] = party.posts()
    party.env.inject_error("DELETE", "/webhooks/*", status=503)
    party.backend.create_message(party.channel.id, post.webhook_id, post.content, webhook_id=post.webhook_id)
    await party.env.settle()
    assert len(party.posts()) == 2

    await party.env.advance_time(31)

    assert party.posts() == [post]


async def test_a_twin_that_comes_while_another_line_waits_is_deleted_later(party):
    await party.say(party.kit, "Hello.")
    [post] = party.posts()
    party.env.inject_error("POST", "/webhooks/*", status=503, times=None)
    await party.say(party.kit, "Again.")
    party.backend.create_message(party.channel.id, post.webhook_id, post.content, webhook_id=post.webhook_id)
    await party.env.settle()

    party.backend.faults.clear()
    await party.env.advance_time(31)

    assert [text for _, text in party.lines()] == ["Reply 1 from Mira.", "Reply 2 from Mira."]


async def test_a_deferral_that_went_through_twice_loses_no_whisper(party, monkeypatch):
    defer = discord.InteractionResponse.defer

    async def twice(response, **options):
        await defer(response, **options)
        response._response_type = None  # Its answer was lost.
        await defer(response, **options)

    monkeypatch.setattr(discord.InteractionResponse, "defer", twice)

    await party.run(party.kit, "whisper", to="Mira", text="The key is red.")

    assert await story(party) == ["The key is red."]


async def test_a_rate_limit_that_lasts_is_no_incident(party):
    party.env.inject_error("POST", "/interactions/*", status=429)

    assert "connection to Discord failed" in await party.run(party.kit, "whisper", to="Mira", text="Psst.")


@pytest.mark.parametrize(
    ("path", "status", "advice"),
    [
        ("/users/@me", 429, "again later"),
        ("/users/@me", 503, "not be reached"),
        ("/gateway/bot", 503, "not be reached"),
    ],
)
async def test_a_start_that_discord_turns_away_ends_plainly(party, path, status, advice):
    party.env.inject_error("GET", path, status=status)

    async def login(token):
        await party.env.bot.http.request(discord.http.Route("GET", "/users/@me"))
        await party.env.bot.http.get_bot_gateway()

    with pytest.raises(SoireeError, match=advice):
        await wiring._connect(SimpleNamespace(login=login), Settings.model_construct(token=SecretStr("token")))


async def test_a_hang_up_in_a_command_is_no_incident(party, monkeypatch):
    async def hang_up(response, **options):
        raise aiohttp.ServerDisconnectedError

    monkeypatch.setattr(discord.InteractionResponse, "defer", hang_up)

    assert "connection to Discord failed" in await party.run(party.kit, "whisper", to="Mira", text="Psst.")
