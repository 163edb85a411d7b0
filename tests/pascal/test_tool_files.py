import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.characters.limits import Unreadable
from bot.characters.tool_format import read_tool
from bot.domain import formulas
from tests.support.pascal import definition

PAGE = Path(__file__).parents[2] / "docs/custom-tools.md"
[EXAMPLE] = re.findall(r"```json(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
WORD = {"word": {"type": "string", "default": ""}}


def read(fields):
    return read_tool(json.dumps(fields).encode())


def test_a_file_as_people_save_it_reads_like_a_clean_one():
    untidy = EXAMPLE.replace('"roll": "1d20"', '"Roll": " 1D20", "title": null, "llm": null').replace('"gte"', '"GTE"')
    untidy = untidy.replace('"success"', '"Success"').replace("\n", "\r\n\r\n")
    assert read_tool(untidy.encode("utf-8-sig")) == read_tool(EXAMPLE.encode())


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"name": "../dig"}, "`name` must be a name"),
        ({"description": None}, "`description` is missing"),
        ({"outcomes": []}, "`outcomes` must be a list of 1 to 32"),
        ({"outcomes": [{"when": {"gt": 1}, "message": "x", "state": "info"}]}, "`outcomes[0].when` must be `true`"),
        ({"rows": [True]}, "`outcomes[0].when` must be a test"),
        ({"rows": [{}]}, "at least one test"),
        ({"rows": [{"above": 1}]}, "`outcomes[0].when.above` is not known here"),
        ({"rows": [{"gt": "1"}]}, "`outcomes[0].when.gt` must be a number"),
        ({"rows": [{"gt": {"$param": "luck"}}]}, "`outcomes[0].when.gt.$param` must be one of the tool's"),
        ({"rows": [{"gt": {"$state": "luck"}}]}, "`outcomes[0].when.gt.fallback` is missing"),
        ({"rows": [{"params": {"word": {"gt": 1}}}], "parameters": WORD}, "params.word.gt` cannot test a string"),
        ({"rows": [{"llm": {"ok": True}}]}, "no `llm` block"),
        ({"rows": [{"outcome": {"eq": "info"}}]}, "`outcomes[0].when.outcome` is not known"),
        ({"roll": "1000000d1000000"}, "`roll` must be dice"),
        ({"roll": {"max": {"$param": "word"}}, "parameters": WORD}, "`roll.max` must be a number"),
        ({"parameters": {"luck": {"type": "number", "default": "high"}}}, "`parameters.luck.default` must be a number"),
        ({"effects": [{"target": "state._round", "value": 1}]}, "`effects[0].target` has a key that starts with `_`"),
        ({"effects": [{"target": "state.a", "value": "bent nail"}]}, "`effects[0].value` is not a formula"),
        ({"effects": [{"target": "state.a", "value": "len('a')"}]}, "`effects[0].value` is not a formula"),
        ({"availableWhen": {"metadata": {"a": {"eq": {"$state": "a", "fallback": 1}}}}}, "plain values"),
        ({"availableWhen": {}, "withheldWhen": {}}, "Keep one"),
        ({"padding": "x" * 200_000}, "200 kB"),
    ],
)
def test_a_fault_is_named_by_its_field(fields, complaint):
    with pytest.raises(Unreadable, match=re.escape(complaint)):
        read(definition(**fields))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


KEYS = st.sampled_from(["$param", "$state", "fallback", "gt", "eq", "metadata", "params", "llm", "min", "roll", "x"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


@given(st.data(), JSON)
def test_any_value_in_any_place_is_read_or_refused(data, value):
    fields = json.loads(EXAMPLE)
    holder, key = data.draw(st.sampled_from(list(places(fields))))
    holder[key] = value
    with suppress(Unreadable):
        assert not read(fields).outcomes[-1].when


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("2 + 3 * -({{value}} - 1) / 2", -2.5),
        ("10 - 2 - 3", 5),
        ("'it\\'s ' + {{ value }} + \"!\"", "it's 4!"),
        ("true", True),
        ("(" * 200 + "1" + ")" * 200, 1),
        ("1 / ({{value}} - 4)", None),
        ("{{state.missing}} + 1", None),
        ("'a' * 1000000000", None),
        ("9" * 200 + " * " + "9" * 200, None),
    ],
)
def test_formulas(formula, value):
    assert formulas.evaluate(formulas.parse(formula), {"value": 4}.get) == value


@given(st.lists(st.sampled_from(["1", "0", "2.5", "'a'", "true", "{{value}}", "{{roll}}", *"+-*/() '"]), max_size=9))
def test_any_formula_is_refused_or_worked_out(pieces):
    try:
        steps = formulas.parse("".join(pieces))
    except ValueError:
        return
    value = formulas.evaluate(steps, {"value": 4}.get)
    assert value is None or formulas.kind_of(value)
