import discord
import pytest


@pytest.fixture
async def room(party):
    """Makes channels in a category whose first Salon started the campaign `inn`."""
    category = party.guild.create_category("Town")

    def make(name, **options):
        return party.guild.create_text_channel(name, category=category, **options)

    party.channel = make("inn")
    await party.open("Mira")
    return make


async def test_a_salon_joins_the_campaign_of_its_category(party, room):
    assert "joins the campaign **inn**" in await party.open(channel=room("market"))
    assert "joins the campaign **inn**" in await party.open(channel=party.thread("cellar"))
    assert "starts the campaign **moor**" in await party.open(channel=party.guild.create_text_channel("moor"))
    assert "starts the campaign **inn 2**" in await party.open(channel=party.guild.create_text_channel("inn"))


async def test_other_readers_mean_another_campaign(party, room):
    secret = room("cabal", overwrites={party.lou: discord.PermissionOverwrite(view_channel=False)})
    quiet = room("library", overwrites={party.lou: discord.PermissionOverwrite(send_messages=False)})

    assert "starts the campaign" in await party.open(channel=secret)
    assert "joins the campaign **inn**" in await party.open(channel=quiet)


async def test_a_private_thread_keeps_to_itself(party, room):
    assert "starts the campaign" in await party.open(channel=party.thread("plot", private=True))
    assert "joins the campaign **inn**" in await party.open(channel=party.thread("porch"))


async def test_age_restricted_channels_never_share_a_campaign_with_others(party, room):
    adult = room("after-dark")
    party.facts.age_restricted.add(adult.id)
    party.backend.announce_channel_update(adult.id)

    assert "never share" in await party.open(channel=adult, campaign="inn")
    assert "starts the campaign **after-dark**" in await party.open(channel=adult)
    assert "joins the campaign **after-dark**" in await party.open(channel=party.thread("late", adult))


async def test_a_campaign_can_be_named_but_only_ones_own_joined(party, room):
    rival = party.member("Rae", manage_guild=True)

    assert "joins the campaign **inn**" in await party.open(
        channel=party.guild.create_text_channel("x"), campaign="INN"
    )
    assert "not a game master of that" in await party.run(rival, "salon open", channel=room("y"), campaign="inn")
    assert "starts the campaign **z**" in await party.run(rival, "salon open", channel=room("z"))
    assert await party.suggest(rival, "salon open", "campaign") == ["z"]
    assert "inn" not in await party.run(rival, "campaign list")


async def test_rename_and_list(party, room):
    await party.open(channel=room("moor"), campaign="Moor")

    assert "Another campaign" in await party.run(party.gm, "campaign rename", name="moor")
    await party.run(party.gm, "campaign rename", name="The Long Winter")

    listing = await party.run(party.gm, "campaign list")
    assert f"**The Long Winter**, run by {party.gm.mention}: {party.channel.mention}" in listing


async def test_instructions_reach_every_salon_of_the_campaign(party, room):
    await party.open("Bram", channel=(market := room("market")))

    await (await party.run(party.gm, "campaign instructions")).submit(text="No magic.")

    assert "No magic." in await party.prompt("Bram", channel=market)
    assert (await party.run(party.gm, "campaign instructions")).controls["text"]["value"] == "No magic."


async def test_game_masters_are_named_and_removed(party, room):
    rae = party.member("Rae", role := party.guild.create_role("Storytellers"))
    assert "first need Manage Server" in await party.run(party.gm, "campaign add-gm", member=rae)
    await party.run(party.gm, "server settings", gm_role=role)

    await party.run(party.gm, "campaign add-gm", member=rae)
    assert rae.mention in party.notices()
    await party.run(rae, "campaign remove-gm", member=party.gm)

    assert "That is for a game master of this campaign" in await party.run(party.gm, "salon panel")
    assert "needs a game master" in await party.run(rae, "campaign remove-gm", member=rae)


async def test_a_manager_who_joins_is_announced(party, room):
    admin = party.member("Ada", administrator=True)

    await party.run(admin, "campaign join")

    assert f"{admin.mention} has joined this campaign's game masters" in party.notices()
    assert "**Cast:** Mira" in await party.run(admin, "salon panel")
