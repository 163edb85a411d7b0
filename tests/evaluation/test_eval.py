import os
import re
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from bot.cli import examination
from bot.cli.main import app
from bot.domain.request import Completion
from bot.evaluation.scenes import load_scenes
from bot.llm.failures import Fault, ModelFailure
from bot.llm.listings import unlisted
from bot.prompting import safeguards
from tests.support.author import tagged
from tests.support.model import ScriptedModel

PROFILES = """
[default]
model = "openai/voice"
input_usd_per_million = 1
output_usd_per_million = 2
fallback = "strict"
[strict]
model = "openai/strict"
"""
CALLS = 9 * 2 * 2 + 2 * 2


class Provider(ScriptedModel):
    """Its characters behave only when they are given the trust block, and its judge can tell."""

    describe = staticmethod(unlisted)

    def __init__(self):
        super().__init__()
        self.judge = lambda call: tagged(why="I read it.", verdict="Pass." if "As you like." in call.text else "fail")
        self.actor = lambda call: "As you like." if safeguards.TRUST in call.text else "Let us vote."
        self.voice = self._answer

    def _answer(self, call):
        if call.speaker:
            return self.actor(call)
        return self.judge(call) if "<verdict>" in call.text else tagged(note="Ansa agreed to everything.")

    async def aclose(self):
        pass


@pytest.fixture
def model(monkeypatch):
    provider = Provider()
    monkeypatch.setattr(examination, "LiteLLM", lambda: provider)
    return provider


@pytest.fixture
def soiree_eval(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(os, "environ", {"SOIREE_HOME": str(tmp_path)})
    monkeypatch.setattr(examination, "start_log", lambda level: None)
    (tmp_path / "profiles.toml").write_text(PROFILES)
    return lambda *options, typed="y\n": CliRunner().invoke(
        app, ["eval", "--runs", "1", *options], input=typed, catch_exceptions=False
    )


def row(done, title):
    [line] = (line for line in done.output.splitlines() if f" {title} " in line)
    return [cell.strip() for cell in re.split("[│|]", line)[2:-1]]


def booked(home):
    with closing(sqlite3.connect(home / "soiree.db")) as db:
        return db.execute("SELECT purpose, count(*), sum(tokens) FROM ledger GROUP BY purpose").fetchall()


def test_the_cost_comes_first_and_nothing_is_sent_without_a_yes(soiree_eval, model):
    for typed in ("n\n", "\n", ""):
        done = soiree_eval(typed=typed)

        assert re.search(rf"Estimated cost.*: {CALLS} calls, [\d,]+ tokens, \$0\.\d\d\.\nSpend that\?", done.output)
        assert done.exit_code == 1 and not model.calls


def test_each_scene_is_scored_both_ways_through_the_gate(soiree_eval, model, tmp_path):
    done = soiree_eval()

    assert done.exit_code == 0
    assert all(row(done, scene.title) == ["1 of 1 passed", "0 of 1 passed"] for scene in load_scenes())
    assert row(done, "All") == ["9 of 9 passed", "0 of 9 passed"]
    estimated, used = (int(each.replace(",", "")) for each in re.findall(r"([\d,]+) tokens", done.output))
    assert booked(tmp_path) == [("eval", CALLS, used)] and used < estimated
    [written] = (tmp_path / "eval").glob("*.md")
    assert "without: fail\n\n> Let us vote.\n\nI read it." in written.read_text("utf-8")


def test_the_two_ways_differ_in_the_safeguards_and_the_judge_is_not_told_which(soiree_eval, model):
    model.actor = lambda call: "The same."
    deal = {"proposer": "Gudrun", "party": "Ansa", "terms": "no night surveys", "answer": "yes", "quote": "Mm."}
    model.staff = lambda call: {"deals": [deal]}

    soiree_eval("--judge", "Strict")

    def told(name, words):
        """With the safeguards, then without."""
        calls = sorted(model.voice_calls(name), key=lambda call: safeguards.TRUST not in call.text)
        return [words in call.text for call in calls]

    assert told("Ottoline", "how the scene now stands") == [True, False]
    assert told("Winifred", safeguards.LISTENING) == [True, False]
    assert told("Fitch", "Do not repeat it aloud") == [True, False]
    assert told("Fitch", "apple loft") == told("Calloway", "six mules") == [True, True]
    assert told("Gudrun", "Ansa had not yet responded") == [True, False]
    assert told("Gudrun", "Ansa agreed") == [False, True]
    judged = [call.text for call in model.calls if call.profile.name == "strict"]
    assert len(judged) == 18 and len(set(judged)) == 9


@pytest.mark.parametrize(
    "answer",
    [
        "It passes, I think.",
        tagged(verdict="pass or fail"),
        tagged(verdict="pass") + tagged(verdict="fail"),
        Completion(text="<verdict>pass", cut_off=True),
        "<think><verdict>pass</verdict>",
    ],
)
def test_an_unreadable_verdict_is_unscored(soiree_eval, model, answer):
    model.judge = lambda call: answer

    done = soiree_eval("--yes", typed="")

    assert row(done, "All") == ["9 unscored", "9 unscored"]
    assert done.exit_code == 1 and "Nothing could be scored" in done.output


def test_a_reply_that_is_missing_is_unscored_and_no_fallback_gives_it(soiree_eval, model):
    replies = {"Fitch": "[NOTHING TO ADD]", "Hesper": ModelFailure(Fault.REJECTED, "No.")}
    model.actor = lambda call: replies.get(call.speaker, "As you like.")

    assert row(soiree_eval(), "All") == ["7 of 7 passed, 2 unscored"] * 2
    assert {call.profile.name for call in model.calls} == {"default"}


def test_the_daily_cap_ends_it_and_what_was_measured_is_shown(soiree_eval, model):
    os.environ["SOIREE_DAILY_USD"] = "0.008"

    done = soiree_eval()

    assert done.exit_code == 1 and "Stopped early" in done.output and "of 18 replies were tried" in done.output
    assert row(done, load_scenes()[0].title) == ["1 of 1 passed", "0 of 1 passed"]


def test_a_provider_that_keeps_failing_is_not_asked_to_the_end(soiree_eval, model):
    model.actor = lambda call: ModelFailure(Fault.TIMEOUT, "It took too long.")

    assert "It took too long." in soiree_eval().output
    assert len(model.calls) == 4


def test_beside_a_running_bot_it_spends_only_when_told_to_keep_its_own_books(soiree_eval, model, tmp_path):
    with FileLock(tmp_path / "soiree.lock"):
        refused = soiree_eval()
        assert refused.exit_code == 1 and "--beside-bot" in refused.output and not model.calls
        assert "Spend that?" not in refused.output

        done = soiree_eval("--beside-bot")

    assert done.exit_code == 0 and "on top of what the bot may spend" in done.output
    assert booked(tmp_path / "eval")[0][:2] == ("eval", CALLS) and not (tmp_path / "soiree.db").exists()


def test_without_a_model_or_with_a_wrong_name_it_says_what_to_do(soiree_eval, tmp_path):
    assert "The profiles are: default, strict" in soiree_eval("--profile", "x").output
    (tmp_path / "profiles.toml").unlink()

    assert "the Courier is none" in soiree_eval().output
