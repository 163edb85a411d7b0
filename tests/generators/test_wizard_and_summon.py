import asyncio

import pytest

from bot.domain.request import Completion
from bot.generators import commissions, sources
from bot.llm.budgets import Caps
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.prompting import safeguards
from bot.storage import drafts
from tests.characters.samples import picture
from tests.support.author import CARD, fields, material, order, pdf, tagged

LORE = ("lore.md", b"# The river\r\nYsolde Marr rows the night ferry.")
NO_CREDIT = ModelFailure(Fault.SET_UP, "There is no credit left.")


async def cast(party):
    return (await party.run(party.gm, "character list")).text


async def sheet(party, name="Ysolde Marr"):
    return await party.house.cast.sheet(await party.house.cast.find(party.guild.id, name))


async def reopened(party):
    listed = await party.run(party.gm, "character drafts")
    return await listed.choose("Open a draft", listed.options("Open a draft")[0])


async def summoned(party, **options):
    return await (await party.run(party.gm, "character summon", **{"file": LORE} | options)).click("Write")


async def test_lore_is_priced_written_reviewed_and_only_then_saved(party, author):
    plan = await party.run(party.gm, "character summon", file=LORE)
    assert "model calls: about" in plan and not author.calls

    review = await plan.click("Write")

    assert f"{len(author.calls)} model calls" in plan
    assert "rows the night ferry" in material(author.calls[0])
    assert CARD["personality"] in (await review.file())[1].decode()
    assert "Ysolde" not in await cast(party)

    assert "**Ysolde Marr** is in the cast" in await review.click("Save")
    await party.open("Ysolde Marr")
    await party.say(party.kit, "What became of your brother at the weir?")

    told = party.model.voice_calls()[0].text
    assert all(CARD[field] in told for field in ("prompt", "identity", "personality", "appearance", "scenario"))
    assert "Ysolde lost her brother at the weir." in told
    assert safeguards.TRUST in told and "Oilskin coat" in told
    assert "no drafts" in await party.run(party.gm, "character drafts")


async def test_every_call_carries_the_safeguards_and_is_in_the_ledger(party, author):
    await summoned(party, companion=True)

    assert all(safeguards.in_full(close=True) in call.text for call in author.calls)
    assert "own voice" in order(author.asked("prompt")[0])
    booked = await party.house.db.rows("SELECT purpose, server_id, settled FROM ledger")
    assert [tuple(row) for row in booked] == [("generator", party.guild.id, 1)] * len(author.calls)


async def test_a_spent_allowance_stops_it_before_any_call(party, author):
    party.caps = Caps(daily_tokens=100)
    await party.restart()

    assert "daily allowance" in await summoned(party)
    assert not author.calls


async def test_the_wizard_fills_only_what_is_ticked(party, author):
    await party.character("Wren", description="Keeps the light.", personality="You are wary.")
    plan = await party.run(party.gm, "character wizard", character="wren", idea="A smuggler at heart")
    assert "Description" not in plan.options("What to write", chosen=True)
    assert "Greeting" in plan.options("What to write", chosen=True)

    review = await (await plan.choose("What to write", "Personality", "Greeting", "Manifesto")).click("Write")
    saved = await (await review.choose("What to keep", "Personality", "Greeting")).click("Save")

    assert [fields(call) for call in author.calls] == [["personality", "manifesto"], ["greeting"], []]
    assert "Keeps the light." in material(author.calls[0]) and "A smuggler at heart" in order(author.calls[0])
    wren = await sheet(party, "Wren")
    assert (wren.description, wren.personality, wren.manifesto) == ("Keeps the light.", CARD["personality"], "")
    assert b"You are wary." in (await saved.file())[1]


async def test_a_part_is_edited_or_written_anew(party, author):
    review = await (await party.run(party.gm, "character wizard", idea="A ferrywoman")).click("Write")
    review = await (await review.choose("Read or change one", "Name")).submit(text="Isa")
    author.card["greeting"] = "Mind the oar."
    author.calls.clear()

    review = await (await review.choose("Read or change one", "Greeting")).submit(again="Gruffer")
    await review.click("Save")

    assert author.tasks == ["greeting", "check"] and "Gruffer" in order(author.calls[0])
    assert (await sheet(party, "Isa")).greetings == ("Mind the oar.",)


async def test_clothes_are_added_to_a_wardrobe_and_reach_an_external_prompt(party, author):
    await (await summoned(party)).click("Save")
    plan = await party.run(party.gm, "character wizard", character="Ysolde")
    assert "Write" not in plan.controls
    review = await (await plan.choose("What to write", "Wardrobe")).click("Write")

    form = await review.choose("Read or change one", "Wardrobe")
    refusal = await form.submit(text="Clogs | footwear\nA hat | head")
    assert "Line 2 is not" in refusal and b"A hat | head" in (await refusal.file())[1]
    form = await review.choose("Read or change one", "Wardrobe")
    await (await form.submit(text="Clogs | footwear\noilskin coat | top")).click("Save")
    await party.run(party.gm, "character external-prompt", character="Ysolde")

    items = {item.title: (item.description, item.default) for item in (await sheet(party)).wardrobe.items}
    assert items == {"Oilskin coat": ("Smells of tar.", True), "Clogs": ("", False)}
    assert "Oilskin coat" in author.asked("external")[0].text and "Clogs" not in author.asked("external")[0].text


async def test_an_edit_made_meanwhile_is_not_replaced_unasked(party, author):
    wren = await party.character("Wren")
    review = await (await party.run(party.gm, "character wizard", character="Wren")).click("Write")
    await party.house.cast.edit(wren, "greeting", "Mine.")

    assert "edited meanwhile: greeting" in await review.click("Save")
    assert (await sheet(party, "Wren")).identity == ""
    assert "Saved" in await review.click("Save")


async def test_a_failure_keeps_the_finished_steps_and_only_the_rest_is_asked_again(party, author):
    author.replies["example_dialogues"] = NO_CREDIT
    review = await summoned(party)
    assert "Voice: There is no credit left." in review and "second check" in review
    assert author.tasks[-1] == "example_dialogues"
    del author.replies["example_dialogues"]
    author.calls.clear()

    review = await review.click("Go on")

    assert author.tasks == ["example_dialogues", "scenario", "prompt", "memories", "check"]
    assert "❌" not in review and "Go on" not in review.controls


async def test_a_garbled_or_cut_off_step_does_not_hold_up_the_others(party, author):
    author.replies["appearance"] = "I would rather not."
    author.replies["scenario"] = Completion(text="<scenario>A dock.</scenario><greeting>Well, I", cut_off=True)

    review = await summoned(party)
    await review.click("Save")

    assert "Looks: The model declined" in review and "Opening scene: The model ran out of room" in review
    made = await sheet(party)
    assert (made.appearance, made.greetings, made.scenarios[0].text) == ("", (), "A dock.")


@pytest.mark.parametrize("cut", ["restart", "Stop"])
async def test_progress_is_shown_and_work_that_is_cut_off_goes_on(party, author, cut):
    async def for_ever(call):
        await party.env.external_wait(asyncio.Event().wait(), reason="the model thinks")

    author.replies["scenario"] = for_ever
    progress = await summoned(party)
    assert "✅ Voice\n⏳ Opening scene\n▫️ System prompt" in progress
    await (party.restart() if cut == "restart" else progress.click("Stop"))
    del author.replies["scenario"]
    author.calls.clear()

    review = await reopened(party)
    assert "steps are done and kept" in review and not author.calls
    await (await review.click("Go on")).click("Save")

    assert author.tasks == ["scenario", "prompt", "memories", "check"]
    assert (await sheet(party)).identity == CARD["identity"]


async def test_rules_for_a_player_are_struck_by_code_or_by_the_check(party, author):
    author.card["manifesto"] = "Row on. {{user}} must ask your leave to board.\nNul ne passe sans ta signature."

    def check(call):
        [line] = (line for line in material(call).splitlines() if "Nul ne passe" in line)
        return tagged(strike=f"{line.split()[0]}, 999")

    author.replies["check"] = check
    review = await summoned(party)
    listed = (await review.file())[1].decode().partition("### Struck")[2]
    await review.click("Save")

    assert "must ask your leave" in listed and "Nul ne passe" in listed
    assert (await sheet(party)).manifesto == "Row on."


async def test_a_long_source_is_digested_in_pieces_that_fit(party, author):
    lore = "\n\n".join(f"#clue{number} " + "The river runs on. " * 250 for number in range(20))

    await summoned(party, file=("long.txt", lore.encode()), name="Isa")

    assert len(author.asked("digest")) > 2
    assert all(f"#clue{number}" in material(author.asked("pronouns")[0]) for number in range(20))
    assert all(call.request.estimated_tokens <= call.profile.context_tokens for call in author.calls)


async def test_pasted_lore_and_a_pdf_are_read(party, author):
    form = await party.run(party.gm, "character summon")
    await (await (await form.submit(lore="Isa mends nets.", name="Isa")).click("Write")).click("Save")
    assert "Isa mends nets." in material(author.calls[0]) and "Isa" in await cast(party)
    author.calls.clear()

    review = await summoned(party, file=("Lore.PDF", pdf("Ysolde keeps a café.", "", "She rows.")))

    assert "Ysolde keeps a café.\n\nShe rows." in material(author.calls[0])
    assert "were not read: 1" in review


async def test_lore_without_that_character_makes_nobody_up(party, author):
    author.replies["pronouns"] = tagged(not_found="")

    assert "no such character in the lore" in await summoned(party, name="Zed")
    assert len(author.calls) == 1


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (("a.txt", "Lore".encode("utf-16")), "UTF-8"),
        (("a.md", b" \r\n"), "empty"),
        (("a.txt", b"a" * (sources.MAX_CHARACTERS + 1)), "300,000 characters"),
        (("a.pdf", b"%PDF-1.7 and no more"), "not a PDF that can be read"),
        (("a.png", picture()), "use `/character wizard`"),
    ],
    ids=["utf-16", "blank", "long", "broken", "picture"],
)
async def test_a_source_that_cannot_be_used_is_explained(party, file, cause):
    assert cause in await party.run(party.gm, "character summon", file=file)


async def test_a_picture_needs_a_model_that_can_see(party, author):
    party.profiles.append(Profile(name="eyes", model="scripted", vision=True))
    await party.restart()
    file = ("her.png", picture())

    assert "cannot see pictures" in await party.run(party.gm, "character wizard", file=file)
    await (await party.run(party.gm, "character wizard", file=file, profile="Eyes")).click("Write")

    assert author.asked("appearance")[0].request.messages[-1].images


async def test_a_draft_is_its_own_game_masters_and_is_saved_once(party, author):
    review = await summoned(party)
    other = party.member("Rae", manage_guild=True)
    assert "no drafts" in await party.run(other, "character drafts")
    with pytest.raises(drafts.Gone):
        await drafts.get(party.house.db, party.guild.id, other.id, 1)

    await (await reopened(party)).click("Save")

    assert "That draft is gone" in await review.click("Save")
    assert "(2)" not in await cast(party)


async def test_drafts_are_limited_and_discarding_one_makes_room(party, monkeypatch):
    monkeypatch.setattr(commissions, "MOST_DRAFTS", 1)
    assert "Give the Wizard an `idea`" in await party.run(party.gm, "character wizard")
    plan = await party.run(party.gm, "character wizard", idea="One")
    assert "Save or discard one" in await party.run(party.gm, "character wizard", idea="Two")

    await plan.click("Discard")

    assert "Write" in (await party.run(party.gm, "character wizard", idea="Two")).controls


async def test_with_only_the_courier_each_generator_says_so(party, author):
    await party.open("Mira")
    party.profiles = [Profile(name="default", model="courier", by_courier=True)]
    await party.restart()

    for command in ("wizard", "summon", "optimize", "external-prompt"):
        options = {} if command == "summon" else {"character": "Mira"}
        assert "only the Courier is set up" in await party.run(party.gm, f"character {command}", **options)


async def test_an_external_prompt_is_a_file_made_from_the_vault_alone(party, author):
    await party.character("Wren", description="{{char}} greets {{user}}.", appearance="Freckles.", scenario="A storm.")
    await party.open("Wren")
    await party.say(party.kit, "The gold is in the well.")

    review = await party.run(party.gm, "character external-prompt", character="Wren", appearance=False, tokens=1500)

    assert await review.file() == ("prompt.md", b"# Ysolde\nYou row the ferry.\n")
    call = author.calls[0]
    assert "Wren greets the user." in call.text and safeguards.TRUST in call.text and call.request.max_tokens == 1500
    assert not any(words in call.text for words in ("Freckles", "A storm", "gold"))

    await (await review.click("Change")).submit(again="Shorter")
    assert "Shorter" in order(author.asked("external")[1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"tokens": 20_000}, "room to write 8,000"), ({"scenario": "x"}, "Try: The Parcel"), ({"prompt": "x"}, "no such")],
)
async def test_an_external_prompt_that_cannot_be_written_is_refused(party, options, cause):
    assert cause in await party.run(party.gm, "character external-prompt", character="Odile", **options)


async def test_the_review_lists_fields_in_the_order_of_the_plan(party, author):
    plan = await party.run(party.gm, "character summon", file=LORE)
    planned = plan.options("What to write")

    assert (await plan.click("Write")).options("What to keep") == planned
