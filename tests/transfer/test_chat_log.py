import io
import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.characters.limits import Unreadable
from bot.domain.line import Kind
from bot.transfer import chat_log
from bot.transfer.chat_dates import moment_of
from bot.transfer.records import ANY_RECORD, Guest, Remark, Said, Scene
from tests.support.chat_logs import HEADER, ROWS, log, message


def read(data, kind=object):
    return [each for each in chat_log.read(io.BytesIO(data), "The wharf.jsonl") if isinstance(each, kind)]


def test_a_group_chat_gives_its_cast_lines_swipes_and_narration():
    [scene], said = read(log(), Scene), read(log(), Said)

    assert (scene.title, scene.scenario) == ("The wharf", "A wet night at the wharf.")
    assert [guest.name for guest in read(log(), Guest)] == ["Odile", "Old Tom"]
    assert [(each.kind, each.speaker, each.text, bool(each.circle)) for each in said] == [
        (Kind.CHARACTER, "Odile", "Good evening, Kit.", False),
        (Kind.PLAYER, "Kit", "Is the ferry in? Ça presse.", False),
        (Kind.CHARACTER, "Odile", "The tide is out.", False),
        (Kind.PLAYER, "Kit", "Skip the weather.", True),
        (Kind.HOST, "SillyTavern System", "Type /help for help.", True),
        (Kind.HOST, "Narrator", "The lamp gutters.", False),
        (Kind.CHARACTER, "Old Tom", "Who let the cold in?", False),
    ]
    assert said[2].versions == ("No ferry tonight.", "The tide is out.")


def wrapped(row):
    texts = {"mes": {"message": row["mes"]}, "swipes": [{"message": each} for each in row.get("swipes", ())]}
    return row | texts


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + log(),
        log().replace(b"\n", b"\r\n\r\n") + b"\r\n",
        log(*({key.upper(): value for key, value in row.items()} for row in ROWS)),
        log(*({"swipes": None, "mes": None} | row for row in ROWS)),
        log(HEADER, *map(wrapped, ROWS[1:])),
    ],
    ids=["BOM", "CRLF and empty lines", "capitals", "nulls", "Chub"],
)
def test_a_log_as_people_save_it_reads_like_a_clean_one(saved):
    assert chat_log.recognises(saved.removeprefix(b"\xef\xbb\xbf"))
    assert read(saved) == read(log())


@pytest.mark.parametrize("header", [(), ({"chat_metadata": {}, "user_name": "unused", "character_name": "unused"},)])
def test_a_log_needs_no_names_in_its_header_nor_any_header(header):
    data = log(*header, message("Odile", "Hello."), message("", "Hi.", is_user=True))

    assert chat_log.recognises(data)
    assert [each.speaker for each in read(data, Said)] == ["Odile", "Player"]


def test_it_is_known_by_its_content():
    assert chat_log.recognises(log({"chat_metadata": {"note_prompt": "é" * 9000}})[:4096])
    for other in (b"", b"\x89PNG\r\n", b"[1]", b'{"name": "A", "data": {"user_name": "B"}}', b'{"format": "qtap"}'):
        assert not chat_log.recognises(other)


@pytest.mark.parametrize(
    "written",
    [
        "2024-06-05T14:56:00.000Z",
        "2024-06-05T16:56:00+02:00",
        1717599360000,
        "1717599360000",
        "June 5, 2024 2:56pm",
        "june 5, 2024 2:56 PM",
        "2024-6-5@14h56m00s",
        "2024-06-05@14h56m00s123ms",
        "2024-6-5 @14h 56m 00s 682ms",
    ],
)
def test_each_spelling_of_a_date(written):
    assert moment_of(written) == datetime(2024, 6, 5, 14, 56, tzinfo=UTC)


def test_what_cannot_be_carried_over_is_reported():
    crowd = (message(f"Sailor {number}", "Aye.") for number in range(26))
    data = log(*crowd, message("Kit", "Look.", send_date="yesterday", extra={"image": "a.png"}))

    *_, last_sailor, kit = read(data, Said)

    assert len(read(data, Guest)) == 25
    assert (last_sailor.kind, last_sailor.speaker, kit.said_at) == (Kind.HOST, "Sailor 25", last_sailor.said_at)
    assert len(read(data, Remark)) == 3


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (log()[:-20], "Line 8 is cut short"),
        (log().decode().encode("utf-16"), "Line 1 is cut short, or is not JSON in UTF-8"),
        (log(HEADER), "holds no messages"),
        (log(HEADER, [1]), "Line 2: It must hold one JSON object"),
        (log(HEADER, message("Odile", {"text": 1})), "In line 2, `mes` must be text"),
        (log(message("Odile", "a" * 100_001)), "100000"),
        (log() + b"\n" + b"[" * 5000, "100 levels"),
    ],
    ids=["cut", "UTF-16", "empty", "a list", "no text", "long", "deep"],
)
def test_a_bad_log_is_refused_with_the_place_and_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(data)


def survives(data):
    assert chat_log.recognises(data) in (True, False)
    with suppress(Unreadable):
        records = read(data)
        assert [ANY_RECORD.validate_json(each.model_dump_json()) for each in records] == records


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["message", "type", "scenario"]), inner)
    ),
    max_leaves=5,
)
KEYS = sorted({key for row in ROWS for key in row})


@given(st.integers(0, len(ROWS) - 1), st.dictionaries(st.sampled_from(KEYS), ANYTHING, min_size=1, max_size=3))
def test_any_value_in_any_field_is_read_or_refused(place, changes):
    rows = (row | changes if number == place else row for number, row in enumerate(ROWS))

    survives("\n".join(map(json.dumps, rows)).encode())


@given(st.integers(0, len(log())), st.integers(0, 200), st.binary(max_size=4))
def test_any_damage_is_read_or_refused(place, lost, noise):
    survives(log()[:place] + noise + log()[place + lost :])
