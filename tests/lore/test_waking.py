from collections import Counter
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.characters.limits import Unreadable
from bot.characters.lore.books import read_book
from bot.characters.lore.patterns import compile_pattern
from bot.characters.lore.waking import Bar, Moment, Waking
from bot.characters.parsing import parse_json
from bot.domain.character import Sheet
from bot.domain.request import estimate_tokens
from bot.prompting.brief import fill
from tests.support.lore import entry, saved, world

FILL = partial(fill, sheet=Sheet(name="Mira"), user="Kit")


def wake(book, *lines, budget=3000, **moment):
    """The lines are given oldest first."""
    books = [read_book(each) for each in (book if isinstance(book, list) else [book])]
    return Waking(books, Moment(lines[::-1], FILL, budget, **moment))


def told(book, *lines, **moment):
    waking = wake(book, *lines, **moment)
    return [waking.awake[each] for each in waking.told]


@pytest.mark.parametrize(
    ("key", "line", "fires"),
    [
        ("北京", "我去北京了", True),
        ("서울", "서울에서 왔어", True),
        ("Bram", "我是Bram了", True),
        ("ירושלים", "בירושלים", True),
        ("café", "at the café.", True),
        ("café", "at the CAFE\u0301.", True),
        ("caf", "at the café.", False),
        ("art", "start", False),
        ("art", "start the art", True),
        ("art", "_art_", True),
        ("Straße", "STRASSE", True),
        ("o'ryn", "O’Ryn's ship", True),
        ("salt mine", "the basalt  mines", True),
        ("C++", "I write C++.", True),
        ("", "anything", False),
        ("  ", "any thing", False),
        ("Mr. (X)", "ask mr. (x)", True),
        ("Mr. (X)", "ask Mrs X", False),
        ("AC/DC", "play ac/dc", True),
        ("/a/b/", "in /a/b/ now", True),
        ("/dragons?/i", "DRAGONSBANE", True),
        ("/dragons?/", "DRAGON", False),
        (r"/(?<word>\w+) \k<word>/", "very very", True),
        (r"/\bdragon\b/", "我是dragon了", True),
        (r"/a[^]b/", "a\nb", True),
        (r"/a.b/", "a\nb", False),
        (r"/a.b/s", "a\nb", True),
        (r"/^b$/m", "a\nb\nc", True),
        (r"/\u{1F409}\uD83D\uDC09/u", "🐉🐉", True),
        (r"/[/\]]x{2}/", "]xx", True),
        (r"/(?:cat){e<=1}/", "car", False),
        (r"/\x01{{user}}:[^\x01]*hello/", "Kit: well, hello", True),
        (r"/\x01{{user}}:[^\x01]*hello/", "Lou: hello Kit:", False),
        ("{{Char}}'s ring", "Is that Mira's ring?", True),
        ("<USER>", "Kitten", False),
        ("{{// nothing}}", "anything", False),
    ],
)
def test_keys(key, line, fires):
    assert told(world(entry("Lore.", key, use_regex=True)), line) == ["Lore."] * fires


def test_a_players_name_is_no_pattern():
    book, fill_in = read_book(world(entry("x", "/^.{{user}}:/"))), partial(FILL, user="K.t (a/b")
    assert [len(Waking([book], Moment([line], fill_in, 99)).told) for line in ("K.t (a/b: hi", "Kit (a/b: hi")] == [
        1,
        0,
    ]


def test_case_and_whole_words_are_each_entrys_own():
    book = world(entry("name", "Rose", caseSensitive=True), entry("part", "ose", matchWholeWords=False))
    assert told(book, "a rose") == ["part"]
    assert set(told(book, "Rose")) == {"name", "part"}


def test_off_empty_and_constant_entries():
    book = world(
        entry("off", "tide", disable=True),
        entry("off too", enabled=False, constant=True),
        entry(" ", "tide"),
        entry("never", "tide", probability=0),
        entry("always", constant=True, keysecondary=["moon"], use_regex=True),
        entry("no roll", "tide", probability=0, useProbability=False),
    )
    assert told(book, "tide") == ["always", "no roll"]


def test_scan_depth_is_the_entrys_then_the_books_then_two():
    lines = ("tide", "b", "c")
    assert not told(world(entry("x", "tide"), entry("y", "/tide/")), *lines)
    assert told(world(entry("x", "tide")), *lines[:2])
    assert told(world(entry("x", "tide"), entry("y", "/tide/"), scan_depth=3), *lines) == ["x", "y"]
    assert told(world(entry("x", "tide", scanDepth=3), entry("y", "tide"), scan_depth=1), *lines) == ["x"]
    assert not told(world(entry("x", "tide", scanDepth=0)), "tide")


@pytest.mark.parametrize(
    ("logic", "fires"), [(0, [False, True, True]), (1, [True, True, False]), (2, [True, False, False]), (3, [0, 0, 1])]
)
def test_secondary_keys(logic, fires):
    book = world(entry("x", "tide", keysecondary=["moon", "/sun/"], selectiveLogic=logic))
    assert [bool(told(book, line)) for line in ("tide", "tide moon", "tide moon sun")] == fires
    assert not told(book, "moon sun")


def test_a_cards_book_is_selective_only_if_it_says_so_and_its_extensions_count():
    plain = {"keys": ["tide"], "secondary_keys": ["moon"], "content": "x"}
    assert told({"entries": [plain]}, "tide")
    assert not told({"entries": [plain | {"selective": True}]}, "tide")
    excluding = plain | {"selective": True, "extensions": {"selectiveLogic": 2, "match_whole_words": False}}
    assert told({"spec": "lorebook_v3", "data": {"entries": [excluding]}}, "tides") == ["x"]


def test_chance_and_group_weights_hold_over_many_scenes():
    book = world(
        entry("maybe", "tide", probability=30),
        entry("heavy", "tide", group="sea", groupWeight=300),
        entry("light", "tide", group="sky, sea"),
    )
    seen = Counter(text for seed in range(400) for text in told(book, "tide", seed=str(seed)))
    assert seen["heavy"] + seen["light"] == 400
    assert 270 < seen["heavy"] < 330
    assert 90 < seen["maybe"] < 150


def test_the_highest_override_wins_its_group_and_keeps_it_through_recursion():
    book = world(
        entry("drawn", "tide", group="a", order=900),
        entry("low", "tide", group="a", groupOverride=True, order=1),
        entry("high moon", "tide", group="a", groupOverride=True, order=2),
        entry("late", "moon", group="a", groupOverride=True, order=3),
    )
    assert told(book, "tide") == ["high moon"]


def test_recursion():
    chain = [entry("tide, of the moon", "tide"), entry("moon{{hidden_key:owl}}", "moon"), entry("bird tide", "/owl/")]
    assert told(world(*chain), "tide") == ["tide, of the moon", "moon", "bird tide"]
    assert len(told(world(*chain, recursive_scanning=False), "tide")) == 1
    assert len(told(world(chain[0] | {"preventRecursion": True}, *chain[1:]), "tide")) == 1
    assert len(told(world(chain[0], chain[1] | {"excludeRecursion": True}), "tide")) == 1
    delayed = world(chain[0], chain[1] | {"delayUntilRecursion": 1})
    assert (len(told(delayed, "moon")), len(told(delayed, "tide"))) == (0, 2)
    assert "both" in told(world(chain[0], entry("both", "tide", keysecondary=["moon"])), "tide")
    assert len(told([world(chain[0]), world(chain[0], chain[1])], "tide")) == 2


def test_the_budget_goes_to_constants_then_priority_and_survivors_stand_in_ascending_order():
    book = world(
        entry("ccc", "tide", order=3),
        entry("bbb", "tide", order=2),
        entry("aaa", "tide", order=1, priority=50),
        entry("too long " * 30, "tide", order=99),
        entry("all", constant=True, order=0),
        token_budget=3 * estimate_tokens("aaa"),
    )
    assert told(book, "tide") == ["all", "aaa", "ccc"]
    assert {bar for _, bar in wake(book, "tide").barred.values()} == {Bar.BUDGET}
    assert told(book, "tide", budget=estimate_tokens("aaa")) == ["all"]


def test_what_was_said_is_not_crowded_out_by_what_it_wakes():
    assert told(world(entry("moon", "tide", order=1), entry("sun!", "moon", order=9), token_budget=6), "tide") == [
        "moon"
    ]


def test_positions_order_the_entries_and_an_outlet_only_wakes_others():
    book = world(
        entry("note", "tide", position=2, order=1),
        entry("near", "tide", position=4, depth=1),
        entry("@@depth 9\nfar", "tide"),
        entry("after", "tide", position="after_char", order=1),
        entry("before", "moon", position="after_char", extensions={"position": 0}),
        entry("moon", "tide", position=7),
    )
    assert told(book, "tide") == ["before", "after", "far", "near", "note"]


@pytest.mark.parametrize(
    ("decorators", "line", "fires"),
    [
        ("@@activate", "", True),
        ("@@dont_activate", "tide", False),
        ("@@unknown 3\n@@role user", "tide", True),
        ("@@unknown\n@@@also_unknown\n@@@dont_activate", "tide", False),
        ("@@depth 2\n@@@dont_activate", "tide", True),
        ("@@scan_depth 0", "tide", False),
        ("@@activate_only_after 6", "tide", False),
        ("@@activate_only_after 5", "tide", True),
        ("@@additional_keys moon,sun", "tide", False),
        ("@@additional_keys moon, sun", "tide sun", True),
        ("@@exclude_keys moon\r\n@@exclude_keys sun", "tide sun", False),
    ],
)
def test_decorators_are_honoured_and_never_told(decorators, line, fires):
    assert told(world(entry(f"{decorators}\n{{{{char}}}} knows.", "tide")), line, heard=5) == ["Mira knows."] * fires


def test_sticky_then_cooldown_after_a_delay():
    book, woken, awake = world(entry("x", "tide", sticky=3, cooldown=2, delay=2)), {}, ""
    for heard, line in enumerate(["tide", "tide", "", "tide", "", "tide", "tide", "tide", ""], 1):
        waking = wake(book, line, heard=heard, woken=woken)
        woken, awake = waking.timers, awake + ("x" if waking.told else ".")
    assert awake == ".xxxx..xx"


def test_a_character_filter():
    book = world(
        entry("hers", "tide", characterFilter={"names": ["default_Mira"], "tags": [], "isExclude": False}),
        entry("not hers", "tide", characterFilter={"names": ["Mira"], "isExclude": True}),
        entry("sailors", "tide", characterFilter={"tags": ["Sailor"]}),
        entry("anyone", "tide", characterFilter={"names": [], "tags": []}),
    )
    assert told(book, "tide", names={"mira"}) == ["hers", "anyone"]
    assert told(book, "tide", names={"bram"}, tags={"sailor"}) == ["not hers", "sailors", "anyone"]


def test_a_slow_pattern_is_given_up_and_the_rest_still_wake():
    waking = wake(world(entry("slow", "/(a|aa)+$/"), entry("x", "tide"), entry("y", "/tide/")), f"tide {'a' * 200}!")
    assert list(waking.awake.values()) == ["x", "y"]
    assert [key.text for key in waking.too_slow] == ["/(a|aa)+$/"]


def test_many_slow_patterns_share_one_limit():
    waking = wake(
        world(*(entry("slow", f"/(a|aa)+{n}?$/") for n in range(2000)), entry("x", "tide")), "a" * 200 + " tide"
    )
    assert waking.ran_out_of_time
    assert list(waking.awake.values()) == ["x"]


@pytest.mark.parametrize(
    "key",
    ["/(unclosed/", "/((a{999}){999}){999}/", f"/{'(' * 30}a{')+' * 30}/", "/(?R)/", "/a(*SKIP)/", r"/\u{FFFFFFFFFF}/"],
)
def test_a_pattern_that_cannot_be_used_is_a_warning(key):
    [warning] = read_book(world(entry("x", key, comment="Tides"))).warnings
    assert "“Tides”" in warning and "never matches" in warning


def test_a_book_as_people_save_it():
    written = {"Entries": [None, {"KEYS": "moon, tide", "Content": ["a", "b"], "Enabled": "TRUE", "order": "7"}]}
    written["Entries"] += [{"keys": [None, 1066], "content": "c", "extensions": None, "probability": None}]
    assert told(parse_json(b"\xef\xbb\xbf" + saved(written) + b"\r\n"), "tide of 1066") == ["a\nb", "c"]


def test_a_bad_entry_is_named_and_the_rest_are_kept():
    book = read_book(world(entry("x", "tide"), entry("y", "tide", order="soon"), "text", entry("z")))
    assert [each.content for each in book.entries] == ["x"]
    assert book.warnings[0] == "Entry 2 is left out. `order` must be a number."
    assert len(book.warnings) == 3


def test_limits():
    with pytest.raises(Unreadable, match="20,000 lorebook entries"):
        read_book({"entries": [{}] * 20_001})
    with pytest.raises(Unreadable, match="5,000 keys that are patterns"):
        read_book(world(entry("x", *(f"/{n}/" for n in range(5001)))))


NAMES = """keys key keysecondary content enabled constant selective selectiveLogic order priority position depth
scanDepth probability group groupWeight sticky cooldown delay characterFilter extensions names tags""".split()  # noqa: SIM905
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just("tide"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=4,
)


@given(st.lists(st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=3), max_size=4), st.integers(0, 30))
def test_any_entries_stay_within_the_budget_and_appear_once(changes, budget):
    texts = told(world(*(entry(f"tide {n}", "tide") | each for n, each in enumerate(changes))), "tide", budget=budget)
    assert sum(map(estimate_tokens, texts)) <= budget
    assert len(set(texts)) == len(texts)


@given(st.lists(st.sampled_from([*"ab()[]{}|?*+^$\\.,-<>=!:/1ukcpx", "{2}", r"\w", "{{char}}"]), max_size=10))
def test_any_pattern_matches_or_not_or_is_a_warning(pieces):
    assert told(world(entry("x", f"/{''.join(pieces)}/i"), entry("y", "ab")), "ab")[-1] == "y"


PATTERNS = st.recursive(
    st.sampled_from(["ab", "bA", "a", " ", ".", "[ab]", r"\x61", r"\u0062a", r"\b"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}{}", "{}|{}", "({}){}", "(?:{})?{}", "({}){{0,2}}{}", "({})+{}", "{}b*{}", "(?!{}){}"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(PATTERNS, st.lists(st.text("abAB ", max_size=8), min_size=10, max_size=10))
def test_no_pattern_that_would_match_is_passed_over(pattern, lines):
    key = f"/{pattern}/i"
    for line in lines:
        assert bool(told(world(entry("x", key), recursive_scanning=False), line)) == bool(
            compile_pattern(key).search(f"\x01{line}")
        )
