import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.turns.addressing import Address, addressed

TABLE = {
    "mira": ["Mira", "the Lantern of Ys"],
    "bram": ["Bram"],
    "voss": ["Captain Elena Voss"],
    "will": ["Will"],
    "rose": ["Rose"],
}


def direct(key):
    return Address(key, direct=True)


def mention(key):
    return Address(key, direct=False)


@pytest.mark.parametrize(
    "text",
    [
        "Mira",
        "mira?",
        "MIRA!",
        "Mira, is the ferry in?",
        "mira, what do you make of it?",
        "Mira: is the ferry in?",
        "Mira… wait",
        "Is the ferry in, Mira?",
        "Tell me, mira, is the ferry in?",
        "It is late. Mira, go home.",
        '"Mira," I say, "wait."',
        '"Wait, Mira," I say.',
        "*sits down* Mira, a drink?",
        "**Mira**, wait",
        "so @Mira is the ferry in",
        "Hey Mira",
        "hey mira is the ferry in",
        "Good evening Mira.",
        "mira what do you think",
        "What about you Mira?",
        "Miss Mira, a word.",
        "*turns to Mira*",
        "*turns slowly to mira and sighs*",
        "I ask Mira about the ferry.",
        "Lantern, wait.",
        "Ｍｉｒａ，wait",
    ],
)
def test_a_vocative_is_direct(text):
    assert addressed(text, TABLE) == [direct("mira")]


@pytest.mark.parametrize(
    "text",
    [
        "I saw Mira yesterday.",
        "Mira's hat is red.",
        "Mira’s hat is red.",
        "Mira went home.",
        "Have you seen Mira?",
        "Well, Mira went home.",
        "Look at Mira!",
        "You should ask Mira.",
        "*turns to Mira's horse*",
        "I like *Mira*.",
        "I met Dr. Mira.",
    ],
)
def test_speaking_of_someone_is_a_mention(text):
    assert addressed(text, TABLE) == [mention("mira")]


@pytest.mark.parametrize(
    "text",
    ["", "A miracle, admiral.", "the end of it", "The captain left.", "https://example.com/mira", "<:mira:1234>"],
)
def test_nobody_is_named(text):
    assert addressed(text, TABLE) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mira and Bram, sit down.", [direct("mira"), direct("bram")]),
        ("Sit down, Bram, Rose and Mira.", [direct("bram"), direct("rose"), direct("mira")]),
        ("Mira and Bram went home.", [mention("mira"), mention("bram")]),
        ("I saw Bram, Mira, and Rose.", [mention("bram"), mention("mira"), mention("rose")]),
        ("Mira, Bram is lying.", [direct("mira"), mention("bram")]),
        ("Have you seen Bram, Mira?", [direct("mira"), mention("bram")]),
        ("I saw bram with Mira.", [mention("mira"), mention("bram")]),
        ("Mira is late. Bram, wait. Mira, hurry.", [direct("bram"), direct("mira")]),
        ("Will you go with Mira?", [mention("mira"), mention("will")]),
        ("Mira, will you come?", [direct("mira"), mention("will")]),
    ],
)
def test_the_best_comes_first(text, expected):
    assert addressed(text, TABLE) == expected


@pytest.mark.parametrize(
    "text",
    ["Will you come?", "hey will you come?", "I rose.", "It fell, rose, and fell.", "Yes, I will.", "*turns to rose*"],
)
def test_a_common_word_is_not_direct(text):
    assert [address.direct for address in addressed(text, TABLE)] == [False]


@pytest.mark.parametrize(
    "text", ["Will, you come too.", "will?", "Are you coming, Will?", "Hey Will!", "*turns to Will*"]
)
def test_a_common_word_can_still_be_called(text):
    assert addressed(text, TABLE) == [direct("will")]


@pytest.mark.parametrize("name", ["Voss", "elena", "Captain", "Captain Voss", "Elena Voss", "Captain  Elena Voss"])
def test_part_of_a_longer_name_counts(name):
    assert addressed(f"{name}, report.", TABLE) == [direct("voss")]


def test_a_shared_word_names_nobody_but_a_shared_name_names_both():
    sisters = {1: ["Elena Voss"], 2: ["Marta Voss", "Sam"], 3: ["Sam"]}
    assert addressed("Voss, report.", sisters) == []
    assert addressed("Marta Voss, report.", sisters) == [direct(2)]
    assert addressed("Sam, report.", sisters) == [direct(2), direct(3)]


def test_the_longest_name_wins():
    assert addressed("Mary Ann, come.", {1: ["Mary"], 2: ["Mary Ann"], 3: ["Ann"]}) == [direct(2)]
    assert addressed("I saw Jo Ann Marie.", {1: ["Jo Ann"], 2: ["Ann Marie"]}) == [mention(2)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Zoë", "ZOE\u0308, wait", [direct(1)]),
        ("Zo", "Zoë, wait", []),
        ("Don", "Don't go", []),
        ("Мира", "Привет, мира!", [direct(1)]),
        ("Мира", "Это Мирабель", []),
        ("米拉", "我昨天见到米拉了", [mention(1)]),
        ("米拉", "米拉，你好", [direct(1)]),
        ("ミラ", "ミラさん、こんばんは", [direct(1)]),
        ("ミラ", "ミラクルだ", []),
        ("Mira", "昨日Miraに会った", [mention(1)]),
        ("미라", "미라야, 안녕", [direct(1)]),
        ("미라", "어제 미라를 봤어", [mention(1)]),
        ("מירה", "נתתי למירה ספר", [mention(1)]),
        ("C++ (v2)", "C++ (v2), compile!", [direct(1)]),
        (".*", "anything", []),
        (" ", "any thing", []),
    ],
)
def test_names_are_text_in_any_script(name, text, expected):
    assert addressed(text, {1: [name]}) == expected


@given(st.text(), st.dictionaries(st.integers(), st.lists(st.text(max_size=4), max_size=3), max_size=4))
def test_each_key_comes_once_and_the_direct_come_first(text, names):
    found = addressed(text + " ".join(name for spellings in names.values() for name in spellings), names)
    assert len({address.key for address in found}) == len(found)
    assert found == sorted(found, key=lambda address: not address.direct)


@given(st.text("abÉß北 .*+?()[]{}|\\^$-&~", min_size=1, max_size=12).filter(str.strip))
def test_any_name_can_be_called(name):
    assert addressed(f"{name.strip()}, come here.", {1: [name]}) == [direct(1)]


@pytest.mark.parametrize(
    "unit", ["Mira", "Mira ", "Mira, ", "Mira and Bram ", "@", " ", "*", "\u0301\u0316", "http://"]
)
def test_repetition_takes_no_long_time(unit):
    started = time.process_time()
    addressed("Captain" + unit * (100_000 // len(unit)) + "x", TABLE)
    assert time.process_time() - started < 3
