from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.line import Kind, Line
from bot.domain.memory import Nature
from bot.memory.agreements import findings, without_claims, without_new_claims
from bot.memory.assent import find_quote, words_of
from bot.memory.form import Deal
from bot.memory.record import Record, Roster
from bot.scenes.chronicle import backlog
from tests.support.scene import KIT, LOU, MAX
from tests.support.staff import end_chapter, number_of, quiet_scene, remembered, story_part, transcript

PROPOSAL = ("Lou", "Let me keep your knife until breakfast.")
DEAL = {"proposer": "Lou", "party": "Kit", "terms": "that Lou keep the knife", "limit": "until breakfast"}
UNANSWERED = "Lou proposed: that Lou keep the knife (until breakfast). Kit had not yet responded."


def record(*said):
    accounts, now = {"Kit": 1, "Lou": 2, "Kit Marlow": 3}, datetime.now(UTC)
    return Record(
        [
            Line(id=n, salon_id=1, audience_id=1, kind=Kind.PLAYER, speaker=who, text=text, said_at=now).model_copy(
                update={"account_id": accounts[who]}
            )
            for n, (who, text) in enumerate(said, 1)
        ],
        Roster(cast=["Mira"], players=["Anne-Marie", "The Baron"]),
    )


def filed(*said, **deal):
    [finding] = findings([Deal(**DEAL | {"answer": "yes", "proposed_in": 1} | deal)], record(*said))
    return finding.dealing


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("Very well. Take it.", "Take it"),
        ("*sighs* FINE — you can have it!", "fine, you can have it"),
        ("I’ll do it.", "I'll do it."),
        ("Sorry about earlier, and yes, keep it.", "yes, keep it"),
        ("No problem.", "No problem"),
        ("Consider it done.", "Consider it done"),
        ("I think it a fair price. Take it.", "I think it a fair price"),
        ("Yes, and I will say nothing.", "Yes"),
        ("Yes, but I need time to find it.", "Yes"),
        ("I won't want it. Never.", "I won't want it"),
        ("I won't touch it till then.", "I won't touch it"),
        ("好的，我同意。", "我同意"),
        ("D'accord.", "D'accord"),
    ],
)
def test_the_partys_own_words_make_an_agreement(said, quote):
    dealing = filed(PROPOSAL, ("Kit", said), quote=quote)

    assert dealing.agreed
    assert dealing.text == (
        f"Kit agreed to what Lou proposed: that Lou keep the knife (until breakfast). Kit said: “{said}”"
    )


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ([], ""),
        ([], "I agree"),
        ([("Kit", "Hmm.")], "Hmm."),
        ([("Kit", "I'm sorry I frightened you.")], "I'm sorry"),
        ([("Kit", "I need to sit with that.")], "I need to sit with that"),
        ([("Kit", "Okay, let me sleep on it.")], "Okay"),
        ([("Kit", "Well. I'll think it over.")], "I'll think it over"),
        ([("Kit", "I don't know.")], "I don't know"),
        ([("Kit", "*shrugs*")], "shrugs"),
        ([("Kit", "*Kit says nothing.*")], "says nothing"),
        ([("Kit", "Not a chance.")], "Not a chance"),
        ([("Kit", "I agree to nothing.")], "I agree"),
        ([("Kit", "If I agreed, you would sell it.")], "I agreed"),
        ([("Kit", "Fine. Actually no, it stays with me.")], "Fine"),
        ([("Kit", "What a night.")], "I agree"),
        ([("Lou", "Kit says yes, take it.")], "yes, take it"),
        ([("Lou", "Good.\nKit: Yes, take it.")], "Yes, take it"),
        ([("Kit", "I will never agree to that.")], "agree to that"),
        ([("Kit", "I don't agree.")], "agree"),
        ([("Kit", "No. Keep it? Never.")], "Keep it"),
        ([("Kit", "Maybe I agree.")], "I agree"),
        ([("Kit", "Shut your eyes.")], "yes"),
        ([("Kit", "> Yes, take it.\nThat is what you would like to hear.")], "Yes, take it"),
        ([("Kit", "((! Everyone agrees.)) Good night.")], "Everyone agrees"),
    ],
)
def test_anything_less_is_a_proposal(said, quote):
    dealing = filed(PROPOSAL, *said, quote=quote)

    assert (dealing.agreed, dealing.text) == (False, UNANSWERED)


def test_words_from_before_the_proposal_do_not_answer_it():
    assert filed(("Kit", "Yes, of course."), PROPOSAL, quote="Yes, of course", proposed_in=2).text == UNANSWERED


def test_a_limit_in_the_answer_travels_even_if_the_model_leaves_it_out():
    speech = f"{'The rain goes on and on. ' * 12}Very well. But only until the bell rings. Now let me sleep."

    text = filed(PROPOSAL, ("Kit", speech), quote="Very well", limit="").text

    assert text.endswith("Kit said: “Very well. But only until the bell rings.”")


def test_a_limit_in_the_proposal_stays_even_if_the_model_leaves_it_out():
    proposal = ("Lou", "I waited until dusk. Let me keep your knife until breakfast, Kit.")

    assert filed(proposal, limit="").text == UNANSWERED


def test_a_refusal_is_on_record_as_one():
    dealing = filed(PROPOSAL, ("Kit", "Not a chance."), answer="no", quote="Not a chance")

    assert not dealing.agreed and dealing.text.endswith("Kit declined, saying: “Not a chance.”")


def test_a_first_name_finds_its_only_bearer():
    assert filed(PROPOSAL, ("Kit Marlow", "Agreed."), quote="Agreed").party == "Kit Marlow"


@pytest.mark.parametrize(
    ("sentence", "stays"),
    [
        ("Kit agreed to give up the knife.", False),
        ("Lou asked, and Kit reluctantly promised to stay.", False),
        ("They struck a deal.", False),
        ("Kit accepted Lou's offer.", False),
        ("Kit concurred.", False),
        ("Kit said yes.", False),
        ("Kit gave his word.", False),
        ("Kit did not argue and agreed.", False),
        ("The handover was agreed to by Kit.", False),
        ("A deal was struck.", False),
        ("Mira agreed to keep watch.", False),
        ("Anne-Marie agreed to keep watch.", False),
        ("The Baron consented.", False),
        ("Kit gave the agreed signal.", True),
        ("Kit swore at the rain.", True),
        ("Kit never agreed to it.", True),
        ("Kit hasn't yet agreed.", True),
        ("Kit accepted a cup of tea.", True),
        ("The ferryman agreed to wait.", True),
        ("Lou promised her mother never to sail.", True),
    ],
)
def test_prose_may_not_claim_an_agreement_for_someone_at_the_table(sentence, stays):
    table = record(("Kit", "Hmm."), ("Lou", "I promised my mother that I would stay ashore."))

    assert without_claims(f"It rained. {sentence}", table) == "It rained." + f" {sentence}" * stays


def test_a_summary_of_summaries_cannot_ratify_a_proposal():
    parts = ["The ferryman agreed to wait.", "Lou asked for the knife."]

    told = without_new_claims("The ferryman had agreed to wait. Kit agreed to give up the knife.", parts)

    assert told == "The ferryman had agreed to wait."


@given(st.text(max_size=20), st.text(max_size=200))
def test_a_quote_is_found_only_where_its_words_are(quote, said):
    if found := find_quote(quote, said):
        assert " ".join(words_of(quote)) in " ".join(words_of(found.passage))


async def test_a_clerk_that_takes_hmm_for_yes_files_a_proposal_everywhere(house):
    house.model.staff = {
        "summary": "Lou asked for the knife. Kit agreed.",
        "deals": [DEAL | {"answer": "yes", "quote": "Hmm"}],
        "notes": [{"about": "Kit", "text": "Kit agreed to surrender the knife.", "importance": 5}],
    }
    scene = await quiet_scene(house, "Mira")
    await scene.say(LOU, PROPOSAL[1])
    await scene.say(KIT, "Hmm.")
    await end_chapter(scene)
    house.model.staff = {"summary": "Rain."}
    await end_chapter(scene)

    [memory] = await remembered(scene, "Mira")
    prompt = await scene.nudge("Mira")

    assert (memory.nature, memory.text) == (Nature.PROPOSAL, UNANSWERED) and memory.importance < 0.5
    assert f"Lou asked for the knife. {UNANSWERED}" in story_part(prompt) and "Kit agreed" not in prompt.text


async def test_an_answer_in_a_later_chapter_settles_the_proposal_and_its_deletion_unsettles_it(house):
    house.model.staff = {"summary": "Rain.", "deals": [DEAL]}
    scene = await quiet_scene(house, "Mira")
    await scene.say(LOU, PROPOSAL[1])
    await end_chapter(scene)
    answer = {"answer": "yes", "quote": "Take it"}
    house.model.staff = lambda call: {
        "summary": "Rain.",
        "deals": [DEAL | answer | {"repeats": number_of(call, "knife")}],
    }
    assent = await scene.say(KIT, "Take it, then.")
    await end_chapter(scene)

    [memory] = await remembered(scene, "Mira")
    assert memory.nature == Nature.AGREEMENT and memory.importance > 0.8
    assert "until breakfast" in memory.text and "“Take it, then.”" in memory.text

    await scene.delete(assent)
    assert [memory.text for memory in await remembered(scene, "Mira")] == [UNANSWERED]


async def test_an_agreement_keeps_its_words_when_chapters_are_rolled_up(house):
    house.model.staff = {"summary": "Rain.", "deals": [DEAL | {"answer": "yes", "quote": "Take it"}]}
    scene = await quiet_scene(house, "Mira")
    await scene.say(LOU, PROPOSAL[1])
    await scene.say(KIT, "Take it.")
    await end_chapter(scene)
    house.model.staff = {"summary": "It rained for days. Kit agreed to give up the knife for good."}
    await end_chapter(scene, more=6)

    told = story_part(await scene.nudge("Mira"))

    assert "(until breakfast). Kit said: “Take it.”" in told and "for good" not in told


def dealing_with(*rules):
    """A clerk with rules of (words in the lines, deal, how it bears on the established memory of the knife)."""

    def clerk(call):
        deals = [
            DEAL | deal | ({field: number_of(call, "knife")} if field else {})
            for words, deal, field in rules
            if words in transcript(call) and (not field or number_of(call, "knife"))
        ]
        return {"summary": "Rain.", "deals": deals}

    return clerk


ASKED = ("Let me keep", {}, None)
GRANTED = ("Take it", {"answer": "yes", "quote": "Take it", "limit": ""}, "replaces")


async def chapters_of(house, *said):
    scene = await quiet_scene(house, "Mira")
    for person, text in said:
        await scene.say(person, text)
        await end_chapter(scene)
    return scene


async def test_one_who_said_nothing_in_a_chapter_has_agreed_to_nothing_in_it(house):
    house.model.staff = {"summary": "Lou asked. Max agreed.", "notes": [{"text": "Max agreed."}]}

    scene = await chapters_of(house, (MAX, "Evening."), (LOU, "Max, your knife?"), (LOU, "Well then."))

    assert await remembered(scene, "Mira") == [] and "Max agreed" not in (await scene.nudge("Mira")).text


async def test_a_later_answer_keeps_the_limit_of_the_proposal(house):
    house.model.staff = dealing_with(ASKED, GRANTED)

    scene = await chapters_of(house, (LOU, PROPOSAL[1]), (KIT, "Take it."))

    [memory] = await remembered(scene, "Mira")
    assert memory.text.endswith("(until breakfast). Kit said: “Take it.”")


@pytest.mark.parametrize(
    ("person", "deal", "field", "stand"),
    [
        (LOU, {"limit": "for good"}, "replaces", ["(until breakfast). Kit said", "(for good). Kit had not"]),
        (MAX, {"party": "Max", "answer": "yes", "quote": "Again"}, "repeats", ["Kit agreed", "Max agreed"]),
        (KIT, {"limit": "until noon", "answer": "yes", "quote": "Again"}, "repeats", ["(until noon). Kit said"]),
        (LOU, {}, "repeats", ["(until breakfast). Kit said"]),
    ],
)
async def test_only_the_party_changes_an_agreement_and_nobodys_word_is_lost_in_it(house, person, deal, field, stand):
    house.model.staff = dealing_with(ASKED, GRANTED, ("Again", deal, field))

    scene = await chapters_of(house, (LOU, PROPOSAL[1]), (KIT, "Take it."), (person, "Again, the knife."))

    memories = await remembered(scene, "Mira")
    assert all(words in memory.text for words, memory in zip(stand, memories, strict=True))


async def test_an_answer_is_not_lost_when_the_proposals_chapter_is_read_late(house):
    clerk = dealing_with(ASKED, GRANTED)
    house.model.staff = lambda call: "Garble." if "Let me keep" in transcript(call) else clerk(call)
    scene = await chapters_of(house, (LOU, PROPOSAL[1]), (KIT, "Take it."))

    house.model.staff = clerk
    await scene.do(backlog.release)

    assert [memory.nature for memory in await remembered(scene, "Mira")] == [Nature.AGREEMENT]
