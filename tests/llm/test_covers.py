import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.llm.discretion import blown, words_of
from bot.llm.discretion.covers import MOST_PAIRS

PUBLIC = ["The duke is dead.", "Orla and Tam arrived by coach.", "There was poison in the house."]
LEDGER = "The ledger is sewn into the lining of the green coat."


@pytest.mark.parametrize(
    ("secret", "reply"),
    [
        (LEDGER, "What, the **ledger** is sewn into the lining of the green coat?"),
        (LEDGER, "Fetch the green coat. Its lining holds a ledger."),
        (f"Listen carefully. {LEDGER} Tell no one.", "A ledger, sewn in a coat's lining!"),
        ("We should betray the king when the fleet sails for the southern isles.", "So we should betray the king?"),
        ("the password is heron", '"Heron," she tells the guard.'),
        ("I am the murderer.", "So you are the murderer!"),
        ("It was Tam.", "Ha! It was Tam."),
        ("Orla poisoned the duke.", "The duke was poisoned by Orla."),
        ("口令是苍鹭", "原来口令是苍鹭啊"),
        ("กุญแจอยู่ใต้ก้อนหิน", "อ๋อ กุญแจอยู่ใต้ก้อนหินนี่เอง"),
    ],
)
def test_a_secret_that_is_repeated_is_found_among_many(secret, reply):
    others = [f"Parcel {number} went by barge." for number in range(199)]
    assert blown(reply, [*others, secret], PUBLIC) == 199


@pytest.mark.parametrize(
    ("secret", "reply"),
    [
        ("Thank you, Tam.", "Thank you, Tam."),
        ("I will tell no one. Trust me.", "I will tell no one. Trust me."),
        ("谢谢你", "谢谢你"),
        (LEDGER, "What a fine coat."),
        ("the password is heron", "Does anyone know the password?"),
        ("Orla kissed the duke.", "Orla, did you know the duke?"),
        ("The duke is dead.", "The duke is dead!"),
        (LEDGER, ""),
        ("", "Good evening."),
    ],
)
def test_small_talk_the_same_subject_and_common_knowledge_are_no_alarm(secret, reply):
    assert blown(reply, [secret], PUBLIC) is None


def test_releasing_one_secret_leaves_the_others_guarded():
    secrets = [LEDGER, "The password is heron."]
    assert blown(LEDGER, secrets, [*PUBLIC, LEDGER]) is None
    assert blown(f"{LEDGER} Heron!", secrets, [*PUBLIC, LEDGER]) == 1


class Embedder:
    """To it, sentences about hiding mean one thing, and all others another."""

    def __init__(self):
        self.asked, self.loaded = [], True

    def __call__(self, text):
        self.asked.append(text)
        return np.eye(2, dtype=np.float32)[int("sewn" in text or "hidden" in text)] if self.loaded else None


def test_other_words_for_the_same_thing_are_caught_once_the_model_is_loaded():
    embed, reply = Embedder(), "Good evening. The accounts are hidden in his coat."
    embed.loaded = False
    assert blown(reply, [LEDGER], PUBLIC, embed) is None
    embed.loaded = True
    assert blown(reply, [LEDGER], PUBLIC, embed) == 0
    assert blown(reply, [LEDGER], [*PUBLIC, "His books were hidden in a green coat."], embed) is None


def test_the_model_is_asked_sparingly():
    embed, secrets = Embedder(), [f"Ledger {number} is sewn into the green coat." for number in range(200)]
    assert blown("It looks like rain.", secrets, PUBLIC, embed) is None
    assert not embed.asked
    for _ in range(2):
        assert blown("What a fine coat.", secrets, PUBLIC, embed) is None
        assert len(embed.asked) == MOST_PAIRS + 1


texts = st.lists(st.sampled_from([*LEDGER.split(), "password", "is", ".", ",", "\n", "苍鹭", "I"])).map(" ".join)


@given(texts | st.text(), st.lists(texts | st.text(), max_size=3))
def test_what_has_been_said_in_public_may_be_said_again(reply, secrets):
    assert blown(reply, secrets, [reply], Embedder()) is None


def test_a_faint_secret_counts_only_when_it_is_repeated_closely():
    loosely = "Somebody has left a ledger on my coat."
    assert blown(loosely, [LEDGER], PUBLIC) == 0
    assert blown(loosely, [LEDGER], PUBLIC, faint=1) is None
    assert blown("A ledger, sewn in a coat's lining!", [LEDGER], PUBLIC, faint=1) == 0
    assert blown("Ha! It was Tam.", ["It was Tam."], PUBLIC, faint=1) == 0


def test_a_long_whisper_is_guarded_but_not_its_every_turn_of_phrase():
    rambling = f"Such weather. My boots are soaked. The road was dreadful. I killed the groom. {LEDGER} More tea?"
    assert blown("Such weather! And a dreadful stretch of road. More tea?", [rambling], PUBLIC) is None
    assert blown("So you killed the groom.", [rambling], PUBLIC) == 0
    assert blown("A ledger, sewn in a coat's lining!", [rambling], PUBLIC) == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('*She leans closer.* "Run now," she says, frowning. "Take the stairs."', "Run now, Take the stairs."),
        ("*leans closer* It was *not* me.", "It was *not* me."),
        ('The word is "heron".', 'The word is "heron".'),
        ("*slips him the brass key*", "*slips him the brass key*"),
    ],
)
def test_a_characters_gestures_are_no_part_of_its_secret(line, words):
    assert words_of(line).strip() == words
