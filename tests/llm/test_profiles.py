import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import BrokenFile, SoireeError
from bot.llm.destinations import CHOSEN_SERVER, OWN_MACHINE
from bot.llm.listings import read_listing, unlisted
from bot.llm.profile_tables import Table
from bot.llm.profiles import Profile, Profiles, load_profiles

HOUSE = """
[default]
temperature = 0.9
fallback = "attic"

[Attic]
model = "ollama/bard"
context_tokens = 8192
fallback = "cellar"

[cellar]
model = "openai/smol"
api_base = "http://cellar.example:8080/v1/"
api_key_env = "CELLAR_KEY"
input_usd_per_million = 2
output_usd_per_million = 10
"""
SAGE = {
    "max_input_tokens": 400_000,
    "supports_vision": True,
    "supports_reasoning": True,
    "input_cost_per_token": 1e-6,
    "output_cost_per_token": 4e-6,
    "cache_creation_input_token_cost": 1.5e-6,
    "input_cost_per_token_above_200k_tokens": 2e-6,
    "output_cost_per_token_above_200k_tokens": 8e-6,
    "input_cost_per_token_priority": 1,
}


def describe(model):
    if model.endswith("sage"):
        return read_listing(unlisted(model).provider or "openai", SAGE)
    return unlisted(model) if "/" in model else None


@pytest.fixture
def load(tmp_path):
    def load(text=None, model="anthropic/voice", utility_model=None):
        path = tmp_path / "profiles.toml"
        if text is not None:
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_profiles(path, model, utility_model, describe)

    return load


def test_one_variable_is_enough(load):
    profiles = load()
    assert profiles.names == ["default", "courier"]
    assert profiles.get(None) == profiles.utility == Profile(name="default", model="anthropic/voice")
    assert (profiles.default.context_tokens, profiles.default.worst_usd(1, 1)) == (16_000, None)


def test_with_no_model_the_courier_is_the_default(load):
    profiles = load(model=None)
    assert (profiles.get(None).by_courier, profiles.utility, profiles.names) == (True, None, ["courier"])


def test_a_profile_can_go_by_courier(load):
    profiles = load('[default]\ntransport = "courier"\ncontext_tokens = 9000', utility_model="anthropic/clerk")
    assert (profiles.default.by_courier, profiles.default.context_tokens) == (True, 9000)
    assert profiles.utility.model == "anthropic/clerk"


def test_the_courier_is_never_tried_by_itself(load):
    assert [profile.name for profile in load('[default]\nfallback = "courier"').chain(None)] == ["default"]


def test_a_house_with_several_profiles(load):
    profiles = load(HOUSE, utility_model="anthropic/clerk")
    assert profiles.names == ["default", "utility", "Attic", "cellar", "courier"]
    assert (profiles.default.model, profiles.default.sampling.temperature) == ("anthropic/voice", 0.9)
    assert (profiles.utility.model, profiles.utility.sampling.temperature) == ("anthropic/clerk", None)
    assert (profiles.get(" ATTIC").model, profiles.get("attic").context_tokens) == ("ollama_chat/bard", 8192)
    assert [profile.name for profile in profiles.chain(None)] == ["default", "Attic", "cellar"]
    assert profiles.get("cellar").api_base == "http://cellar.example:8080/v1"
    assert profiles.get("cellar").worst_usd(1_000_000, 100_000) == pytest.approx(3)
    with pytest.raises(SoireeError, match="default, utility, Attic, cellar"):
        profiles.get("garden")


def test_a_file_saved_on_windows_reads_the_same(load):
    assert load(HOUSE.replace("\n", "\r\n").encode("utf-8-sig")).chain(None) == load(HOUSE).chain(None)


def test_the_files_model_wins_over_the_variable(load):
    assert load('[Default]\nmodel = "openai/written"').default.model == "openai/written"


def test_a_utility_table_without_a_model_refines_the_voice(load):
    profiles = load('[default]\napi_base = "http://attic.example/v1"\ntemperature = 1\n[utility]\ntemperature = 0')
    staff = profiles.utility
    assert (staff.model, staff.api_base, staff.sampling.temperature) == (
        "anthropic/voice",
        "http://attic.example/v1",
        0,
    )


def test_the_list_speaks_only_where_the_file_is_silent(load):
    listed = load(model="sage").default
    assert (listed.model, listed.context_tokens, listed.vision) == ("openai/sage", 400_000, True)
    assert listed.reasoning_tokens == 4096
    written = load('[default]\ncontext_tokens = 32000\nvision = false\nreasoning_effort = "none"', "sage").default
    assert (written.context_tokens, written.vision, written.reasoning_tokens) == (32_000, False, 0)


def test_ollama_is_not_asked_for_a_models_whole_length(load):
    assert load(model="ollama/sage").default.context_tokens == 16_000


def test_the_worst_case_has_cache_writes_and_long_context_tiers(load):
    sage = load(model="sage").default
    assert sage.worst_usd(100_000, 1000) == pytest.approx(0.15 + 0.004)
    assert sage.worst_usd(300_000, 1000) == pytest.approx(0.6 + 0.008)
    claude = load("[default]\ninput_usd_per_million = 4\noutput_usd_per_million = 0", "openrouter/a/claude").default
    assert claude.worst_usd(1_000_000, 0) == pytest.approx(5)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[default]\ntemprature = 1", "Did you mean `temperature`?"),
        ("[default]\nzzz = 1", "These are: api_base"),
        ('[default]\napi_key = "sk-secret"', "`api_key_env`"),
        ('[default]\napi_key_env = "sk-secret"', "The key itself goes in .env"),
        ('[default]\napi_base = "attic.example:80/sk-secret"', "starts with http://"),
        ('[default]\ntemperature = "0.8"', "`temperature` should be a valid number, without quotes"),
        ("[default]\ntemperature = 0,8", "line 2"),
        ("[default]\ntimeout = nan", "`timeout`"),
        ("[default]\ncontext_tokens = 16.000", "`context_tokens` should be a valid integer"),
        ("[default]\nmax_reply_tokens = 16000", "no room for the story"),
        ("[default]\ninput_usd_per_million = 1", "give both"),
        ('model = "openai/a"', "under a heading"),
        ('[[attic]]\nmodel = "openai/a"', "single brackets"),
        ('[llama3.1]\nmodel = "ollama/llama3.1"', '["llama3.1"]'),
        ("[attic]\ntemperature = 1", "[attic] names no model"),
        ('[attic]\nmodel = "bard"', "Put the provider first"),
        ('[Courier]\nmodel = "openai/a"', "no use for `model`"),
        ('[courier]\ntransport = "api"', "the Courier's"),
        ('[utility]\ntransport = "courier"', "cannot go by Courier"),
        ('[attic]\nmodel = "openai/a"\n[ATTIC]\nmodel = "openai/b"', "two profiles"),
        ('[default]\nfallback = "garden"', "Use one of: default"),
        ('[default]\nfallback = "a"\n[a]\nmodel = "openai/a"\nfallback = "Default"', "default → a → default"),
        ("[default]".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_explained_without_quoting_a_key(load, text, advice):
    with pytest.raises(BrokenFile, match=r"profiles\.toml") as caught:
        load(text)
    assert advice in caught.value.cause
    assert "sk-secret" not in str(caught.value)


def test_a_variable_without_a_provider_is_named(load):
    with pytest.raises(SoireeError, match=r"^SOIREE_UTILITY_MODEL names no provider"):
        load(utility_model="bard")


@pytest.mark.parametrize(
    ("model", "api_base", "environment", "destination"),
    [
        ("anthropic/a", None, {}, "Anthropic"),
        ("anthropic/a", None, {"OPENAI_API_BASE": "http://localhost/v1"}, "Anthropic"),
        ("anthropic/a", None, {"ANTHROPIC_BASE_URL": "https://relay.example"}, CHOSEN_SERVER),
        ("anthropic/a", None, {"USE_LITELLM_PROXY": "True"}, CHOSEN_SERVER),
        ("openai/a", None, {"OPENAI_API_BASE": "http://127.0.0.1:8080/v1"}, OWN_MACHINE),
        ("openai/a", None, {"OPENAI_API_BASE": "http://[::1]", "OPENAI_BASE_URL": "http://b.example"}, CHOSEN_SERVER),
        ("openai/a", "https://api.deepseek.com/v1", {"OPENAI_API_BASE": "http://localhost"}, "DeepSeek"),
        ("openai/a", "https://me:sk-secret@api.openai.com.example/v1", {}, CHOSEN_SERVER),
        ("openai/a", "https://rented.compute.amazonaws.com/v1", {}, CHOSEN_SERVER),
        ("ollama_chat/a", None, {}, OWN_MACHINE),
        ("ollama_chat/a", None, {"OLLAMA_API_BASE": "http://attic.example:11434"}, CHOSEN_SERVER),
        ("ollama_chat/a:120b-cloud", None, {}, "Ollama's cloud"),
        ("cerebras/a", None, {}, "a provider chosen by the operator (cerebras)"),
    ],
)
def test_the_destination_follows_redirections(monkeypatch, model, api_base, environment, destination):
    monkeypatch.setattr(os, "environ", environment)
    profile = Profile(name="default", model=model, api_base=api_base)
    assert profile.destination == destination
    assert "sk-secret" not in repr(profile)


def test_profiles_can_be_built_directly():
    scripted = Profile(name="default", model="scripted")
    assert Profiles([scripted]).chain("Default") == [scripted]


def test_nothing_here_imports_litellm():
    code = "import sys, bot.llm.provider, bot.cli.settings; print({'litellm', 'discord'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


NAMES = st.sampled_from(["default", "Default", "utility", "attic", "cellar"])
VALUES = NAMES | st.booleans() | st.integers(-1, 50_000) | st.floats(0, 1) | st.text(max_size=8)
NOISE = st.dictionaries(st.sampled_from(sorted(Table.model_fields)), VALUES, max_size=1)
TABLES = st.fixed_dictionaries({"model": st.sampled_from(["sage", "ollama/a"])}, optional={"fallback": NAMES})


@given(st.dictionaries(NAMES, st.tuples(TABLES, NOISE), max_size=3), st.just("") | st.text(max_size=10))
def test_any_file_gives_usable_profiles_or_an_explanation(tmp_path_factory, tables, stray):
    path = tmp_path_factory.getbasetemp() / "profiles.toml"
    lines = []
    for name, (table, noise) in tables.items():
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in (table | noise).items())]
    path.write_text("\n".join([*lines, stray]), encoding="utf-8")
    try:
        profiles = load_profiles(path, "openai/voice", None, describe)
    except BrokenFile as error:
        assert error.cause.endswith((".", "?"))
        return
    for name in profiles.names:
        chain = profiles.chain(name.upper())
        assert chain[0].name == name
        assert chain[-1].fallback is None
        assert chain[0].context_tokens > chain[0].reasoning_tokens + (chain[0].max_reply_tokens or 0)
