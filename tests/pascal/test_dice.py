import re
import subprocess
import sys
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import SoireeError
from bot.scenes.pascal import dice


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("D20 + 5", "d20 + 5"),
        ("１ｄ２０", "1d20"),
        ("1d20+5 adv", "2d20kh1+5"),
        ("d20 with disadvantage", "2d20kl1"),
        ("1d4+1d20 adv", "1d4+2d20kh1"),
        ("advantage", "2d20kh1"),
        ("4d6k3", "4d6kh3"),
        ("4d6dl1", "4d6pl1"),
        ("2d20kh", "2d20kh1"),
        ("3d6!+1", "3d6e6+1"),
        ("5d10!>8", "5d10e>8"),
        ("d%", "d100"),
        ("2W6+1к4", "2d6+1d4"),
        ("4k6k3", "4d6kh3"),
        ("2d6 x 10", "2d6 * 10"),
    ],
)
async def test_dice_are_read_as_people_write_them(typed, meant):
    assert dice.notation(typed) == meant
    assert await dice.throw(typed, Random(1)) == await dice.throw(meant, Random(1))


async def test_every_face_comes_up_and_the_highest_are_kept():
    chance = Random(0)
    assert {(await dice.throw("1d6", chance)).total for _ in range(60)} == {1, 2, 3, 4, 5, 6}

    thrown = await dice.throw("4d6kh3", chance)
    faces = sorted(map(int, re.findall(r"\d", thrown.working.partition("(")[2])))
    assert len(faces) == 4 and thrown.total == sum(faces[1:])


async def test_exploding_dice_draw_on_the_houses_chance_too():
    once, again = await dice.throw("20d2!", Random(3)), await dice.throw("20d2!", Random(3))
    assert once == again and once.total > 40


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("1000000d1000000", "1 to 100 dice"),
        ("60d6+60d6", "1 to 100 dice"),
        ("1d0", "1 to 100 dice"),
        ("1d1e1", "still rolling"),
        ("1d6rr<7", "still rolling"),
        ("(" * 40 + "1d6" + ")" * 40, "3 deep"),
        ("1d6+" * 2000 + "1", "100 characters"),
        ("1d6/0", "divide by zero"),
        ("20", "not dice"),
        ("1d20[= 20]", "not dice"),
        ("1d20 stealth", "as the reason"),
        ("3d6 adv", "single die"),
    ],
)
async def test_what_cannot_be_rolled_is_refused_with_the_reason(typed, why):
    with pytest.raises(SoireeError, match=why):
        await dice.throw(typed, Random(0))


PIECES = [
    "1d6",
    "d20",
    "9d2",
    "0",
    "3",
    "1.5",
    "kh",
    "kl",
    "p",
    "e",
    "rr",
    "ro",
    "ra",
    "mi",
    "ma",
    " adv",
    *"()!+-*/%<>, ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=12))
def test_any_text_is_rolled_or_refused(typed):
    with suppress(SoireeError):
        assert len(str(dice._throw(dice.notation(f"2d6{typed}"), Random(0)))) < 1000


def test_the_dice_library_is_not_loaded_at_start():
    code = "import sys, cogs.roll, bot.scenes.turn; sys.exit('d20' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
