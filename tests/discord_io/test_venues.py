import discord
import pytest


def told(party):
    return [message.content for message in party.gm.user.dm_channel.history()]


@pytest.fixture
def restricted(monkeypatch):
    """The ids of the age-restricted channels, of which simcord knows nothing."""
    ids = set()
    monkeypatch.setattr(discord.TextChannel, "is_nsfw", lambda channel: channel.id in ids)
    return ids


async def announce_change(party):
    party.backend.announce_channel_update(party.channel.id)
    await party.env.settle()


@pytest.fixture
async def cellar(party):
    """A second channel of the same campaign."""
    cellar = party.guild.create_text_channel("cellar")
    await party.open("Mira", campaign="Wharf")
    await party.open("Mira", channel=cellar, campaign="Wharf")
    return cellar


async def test_the_gms_hear_once_that_a_campaigns_channels_have_come_to_differ_in_readers(party, cellar):
    assert told(party) == []

    await party.permit(party.lou, channel=cellar, view_channel=False)
    await party.permit(party.kit, channel=cellar, view_channel=False)
    await party.restart()

    [warning] = told(party)
    assert "same readers" in warning and f"<#{cellar.id}>" in warning and "readers" not in party.notices()


async def test_a_gm_who_names_a_campaign_with_other_readers_hears_so_at_once(party):
    cellar = party.guild.create_text_channel("cellar")
    await party.permit(party.lou, channel=cellar, view_channel=False)
    await party.open(campaign="Wharf")

    await party.open(channel=cellar, campaign="Wharf")

    assert "same readers" in told(party)[0]


async def test_a_channel_that_becomes_age_restricted_stops_playing_in_an_all_ages_campaign(party, cellar, restricted):
    async with party.down():
        restricted.add(cellar.id)

    await party.say(party.kit, "Mira?", channel=cellar)
    await party.say(party.kit, "Mira?")

    assert "now age-restricted" in party.notices(cellar) and party.lines(cellar) == [] and len(party.lines()) == 1


async def test_a_campaign_follows_its_only_channel_into_age_restriction_but_not_out_again(party, restricted):
    await party.open("Mira")

    restricted.add(party.channel.id)
    await announce_change(party)
    assert "paused" not in party.notices()

    restricted.clear()
    await announce_change(party)
    assert "The Salon is paused. This channel is no longer age-restricted." in party.notices()
