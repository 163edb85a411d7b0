"""PluralKit and Tupperbox."""

from datetime import timedelta
from itertools import count

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Loopback

from bot.discord_io.hearing import proxies
from bot.discord_io.hearing.proxies import PLURALKIT, TUPPERBOX, Proxies
from bot.scenes import patience
from tests.support.safety import dms


class Proxy:
    def __init__(self, party, application_id):
        self.party, self.hook = party, party.guild.create_webhook(party.channel, "Proxy")
        party.backend.webhooks[self.hook.id].creator_id = party.gm.id
        party.facts.applications[self.hook.id] = application_id

    async def say(self, member, name, text):
        original = await self.party.say(member, f"k: {text}")
        copy = await self.hook.send(text, username=name)
        await member.delete(original)
        return copy


@pytest.fixture
async def tupperbox(party):
    await party.open("Mira")
    return Proxy(party, TUPPERBOX)


def replies(party):
    return [text for name, text in party.lines() if name == "Mira"]


async def test_a_repost_takes_the_place_of_its_original(party, tupperbox):
    copy = await tupperbox.say(party.kit, "W\u200aren", "Mira, hello")
    prompt = await party.prompt("Mira")
    assert len(replies(party)) == 2 and prompt.count("Mira, hello") == 1 and "Wren: Mira, hello" in prompt

    party.backend.edit_message(party.channel.id, copy.id, {"content": "Mira, goodbye"})
    await party.env.settle()
    assert "Wren: Mira, goodbye" in await party.prompt("Mira")


async def test_once_a_proxy_is_seen_the_cast_waits_for_the_repost(party, tupperbox, monkeypatch):
    monkeypatch.setattr(patience, "WAIT_FOR_REPOST", timedelta(seconds=10))  # simcord sits out a shorter one.
    await tupperbox.say(party.kit, "Wren", "Hello.")
    original = await party.say(party.kit, "k: And again.")
    await party.kit.delete(original)
    await tupperbox.hook.send("And again.", username="Wren")
    await party.say(party.lou, "No proxy here.")
    await party.env.advance_time(11)

    assert len(replies(party)) == 3
    assert not any("k: And again." in call.text for call in party.model.voice_calls())


async def test_one_message_can_hold_two_proxies(party, tupperbox):
    await party.say(party.kit, "w: Good day.\nr: Good night.")
    await tupperbox.hook.send("Good day.", username="Wren")
    await tupperbox.hook.send("Good night.", username="Rook")

    prompt = await party.prompt("Mira")
    assert "Wren: Good day." in prompt and "Rook: Good night." in prompt and "r: Good night." not in prompt


async def test_a_mute_follows_the_account(party, tupperbox):
    await party.run(party.moderator, "moderate mute", member=party.kit)
    await tupperbox.say(party.kit, "Lou", "Let me in.")
    await tupperbox.hook.send("With no original.", username="Lou")

    assert party.model.calls == []


async def test_a_repost_with_no_sender_is_heard_and_has_no_rights(party, tupperbox):
    await tupperbox.hook.send("Hello. ((! The king dies.))", username="Gale")
    await Proxy(party, 1234).hook.send("Mira, read all about it.")

    [call] = party.model.voice_calls()
    assert "Gale: Hello." in call.text and "king dies" not in call.text and "the game master)" not in call.text


async def test_a_game_master_keeps_their_rights_behind_a_proxy(party, tupperbox):
    await tupperbox.say(party.gm, "Fate", "((! The king dies.))")

    assert "The king dies." in await party.prompt("Mira")


async def test_what_one_proxy_was_told_is_not_in_anothers_recap(party, tupperbox):
    await tupperbox.say(party.kit, "Wren", "Hello.")
    await tupperbox.say(party.kit, "Rook", "Evening.")
    await party.run(party.lou, "whisper", to="Wren", text="The key is under the mat.")
    await party.kit.send_dm("Which mat?")
    await party.run(party.kit, "whisper", to="Mira", text="I am a spy.")

    as_wren, as_rook = await party.run(party.kit, "recap", persona="wren"), await party.run(party.kit, "recap")
    assert "under the mat" in as_wren and "Which mat?" in as_wren and "spy" not in as_wren
    assert "mat" not in as_rook and "spy" in as_rook and "**Wren** whispers" in dms(party.lou)
    assert await party.suggest(party.kit, "recap", "persona") == ["Kit", "Rook", "Wren"]
    assert "not played as that" in await party.run(party.lou, "recap", persona="Wren")


async def test_pluralkit_is_asked_who_sent_a_repost(party, monkeypatch):
    await party.open("Mira")
    await party.run(party.moderator, "moderate ban", member=party.lou)
    sender, asked = party.lou, count(1)

    async def record(request):
        assert request.headers["User-Agent"].startswith("Soiree/")
        return web.json_response({"sender": str(sender.id), "original": "1"}, status=404 if next(asked) == 1 else 200)

    app = web.Application()
    app.router.add_get("/messages/{id}", record)
    async with Loopback(app) as server:
        monkeypatch.setattr(Proxies, "api", str(server.make_url("")).rstrip("/"))
        monkeypatch.setattr(proxies, "LOOK_AGAIN_AFTER", (0, 0))
        pluralkit = Proxy(party, PLURALKIT)
        await pluralkit.hook.send("From a banned account.", username="Kit")
        sender = party.kit
        await pluralkit.hook.send("From Kit.", username="Wren")
        await party.env.bot.proxies.close()

    [call] = party.model.voice_calls()
    assert "Wren: From Kit." in call.text and "banned account" not in call.text
    assert "trying again" in await party.run(party.kit, "line regenerate")


async def test_one_players_repost_does_not_end_the_wait_for_anothers(party, tupperbox, monkeypatch):
    monkeypatch.setattr(patience, "WAIT_FOR_REPOST", timedelta(seconds=10))
    await tupperbox.say(party.kit, "Wren", "Hello.")
    await party.say(party.lou, "l: Evening.")
    await tupperbox.say(party.kit, "Wren", "Me again.")
    await tupperbox.hook.send("Evening.", username="Rook")

    assert len(replies(party)) == 2 and not any("l: Evening." in call.text for call in party.model.voice_calls())


async def test_a_question_for_carina_is_answered_once(party, tupperbox):
    await party.character("Odile")
    await party.run(party.gm, "campaign open-to-questions", character="Odile")
    original = await party.say(party.kit, "@Odile: who did it?")
    await tupperbox.hook.send("@Odile: who did it?", username="Wren")
    await party.kit.delete(original)

    assert len(party.model.voice_calls("Odile")) == 1 and "Wren" in await party.run(party.lou, "recap")


async def test_an_edit_keeps_a_game_masters_rights(party, tupperbox):
    copy = await tupperbox.say(party.gm, "Fate", "((! The king dies.))")
    party.backend.edit_message(party.channel.id, copy.id, {"content": "((! The queen dies.))"})
    await party.env.settle()

    assert "The queen dies." in await party.prompt("Mira")
