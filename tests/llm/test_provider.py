"""The real litellm, against imitations of the providers on loopback."""

import asyncio
import base64
import json
import logging
import os
import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Loopback

from bot.domain.request import Completion, Message, Request, Tool, ToolCall, Usage
from bot.llm import classifier
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile, Profiles, load_profiles
from bot.llm.provider import LiteLLM

KEY = "sk-very-secret"
STORY = "The duke is the poisoner."
OPENAI, CLAUDE, OLLAMA, OPENROUTER = "openai/voice", "anthropic/claude-haiku-4-5", "ollama/bard", "openrouter/some/bard"
EVERY_KIND = [OPENAI, CLAUDE, OLLAMA, OPENROUTER]
SCENE = Request(
    messages=(Message(role="system", text="You are Ada.", ends_steady_part=True), Message(role="user", text=STORY)),
    max_tokens=300,
)


def openai_reply(content="Good evening.", finish="stop", usage=None, **fields):
    message = {"role": "assistant", "content": content, **fields}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "voice",
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110, **(usage or {})},
    }


def claude_reply(*blocks, stop="end_turn", **usage):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "claude-haiku-4-5",
        "content": [*blocks, {"type": "text", "text": "Good evening."}],
        "stop_reason": stop,
        "usage": {"input_tokens": 100, "output_tokens": 10, **usage},
    }


def ollama_reply(done_reason="stop", **fields):
    message = {"role": "assistant", "content": "Good evening.", **fields}
    return {"message": message, "done": True, "done_reason": done_reason, "prompt_eval_count": 100, "eval_count": 10}


def error(message, **fields):
    return {"error": {"message": message, **fields}}


class Imitation:
    """Answers as OpenAI, Anthropic or Ollama, according to the path, until it is told otherwise."""

    def __init__(self):
        self.paths, self.bodies, self.headers = [], [], []
        self.handler = None

    def answers(self, body, status=200, headers=None):
        async def handler(_):
            if isinstance(body, str):
                return web.Response(text=body, status=status, content_type="text/html")
            return web.json_response(body, status=status, headers=headers)

        self.handler = handler

    async def handle(self, request):
        self.paths.append(request.path)
        self.headers.append(request.headers)
        self.bodies.append(await request.json())
        if self.handler:
            return await self.handler(request)
        usual = {"/v1/messages": claude_reply(), "/api/chat": ollama_reply()}
        return web.json_response(usual.get(request.path, openai_reply()))


@pytest.fixture(autouse=True)
def connections(monkeypatch):
    """Every host that was dialled or looked up. Any but loopback is refused, and fails the test."""
    hosts = []
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def allow(host):
        hosts.append(host)
        if host != "127.0.0.1":
            raise OSError("only loopback is allowed")

    monkeypatch.setattr(socket.socket, "connect", lambda self, address: allow(address[0]) or connect(self, address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *a, **k: allow(host) or look_up(host, *a, **k))
    yield hosts
    assert set(hosts) <= {"127.0.0.1"}


@pytest.fixture
async def server(monkeypatch):
    imitation = Imitation()
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", imitation.handle)
    for name in [name for name in os.environ if name.upper().endswith(("_BASE_URL", "_PROXY", "_AUTH_TOKEN"))]:
        monkeypatch.delenv(name)
    async with Loopback(app, host="127.0.0.1") as imitation.listener:
        imitation.address = f"http://127.0.0.1:{imitation.listener.port}"
        for stem in ("OPENAI", "ANTHROPIC", "OLLAMA", "OPENROUTER", "GEMINI"):
            monkeypatch.setenv(f"{stem}_API_BASE", imitation.address)
            monkeypatch.setenv(f"{stem}_API_KEY", KEY)
        yield imitation


@pytest.fixture
async def provider(server):
    provider = LiteLLM()
    yield provider
    await provider.aclose()


@pytest.fixture
def profile(provider, tmp_path):
    def load(model, *lines):
        path = tmp_path / "profiles.toml"
        path.write_text("\n".join(["[default]", *lines]))
        return load_profiles(path, model, None, provider.describe).default

    return load


async def failure_of(provider, profile):
    with pytest.raises(ModelFailure) as caught:
        await provider.complete(profile, SCENE)
    return caught.value


@pytest.mark.parametrize("model", EVERY_KIND)
async def test_a_reply_takes_one_request(provider, server, profile, model):
    completion = await provider.complete(profile(model), SCENE)
    assert (completion.text, completion.cut_off) == ("Good evening.", False)
    assert (completion.usage.prompt_tokens, completion.usage.completion_tokens) == (100, 10)
    assert len(server.paths) == 1


async def test_the_request_carries_the_profiles_settings(provider, server, profile):
    tuned = profile(OPENAI, "temperature = 0.9", "min_p = 0.05", "top_k = 40", 'reasoning_effort = "low"')
    await provider.complete(tuned, SCENE)
    assert server.bodies[0] == {
        "model": "voice",
        "messages": [{"role": "system", "content": "You are Ada."}, {"role": "user", "content": STORY}],
        "max_tokens": 300,
        "temperature": 0.9,
        "min_p": 0.05,
        "top_k": 40,
        "reasoning_effort": "low",
    }


async def test_claude_gets_cache_marks_and_no_setting_that_it_lacks(provider, server, profile):
    await provider.complete(profile(CLAUDE, "presence_penalty = 0.5", "min_p = 0.05", "repeat_penalty = 1.1"), SCENE)
    body = server.bodies[0]
    assert body["system"] == [{"type": "text", "text": "You are Ada.", "cache_control": {"type": "ephemeral"}}]
    assert "cache_control" not in str(body["messages"])
    assert set(body) - {"stream"} == {"model", "system", "messages", "max_tokens"}


async def test_claude_gets_no_more_marks_than_it_accepts(provider, server, profile):
    turns = [Message(role=("user", "assistant")[n % 2], text=f"Line {n}", ends_steady_part=True) for n in range(7)]
    await provider.complete(profile(CLAUDE), Request(messages=tuple(turns), max_tokens=50))
    assert ["cache_control" in str(turn) for turn in server.bodies[0]["messages"]] == [False] * 3 + [True] * 4


async def test_ollama_is_told_the_context_size_and_asked_nothing_else(provider, server, profile):
    await provider.complete(profile("ollama/minstrel", "context_tokens = 8192", "repeat_penalty = 1.1"), SCENE)
    await asyncio.sleep(0.05)  # litellm does its accounts in the background.
    assert server.paths == ["/api/chat"]
    assert server.bodies[0]["options"] == {"num_ctx": 8192, "num_predict": 300, "repeat_penalty": 1.1}


@pytest.mark.parametrize("model", [OPENAI, CLAUDE, OLLAMA])
@pytest.mark.parametrize("vision", [True, False])
async def test_images_reach_only_a_model_that_sees(provider, server, profile, model, vision):
    jpeg = b"\xff\xd8\xff a portrait"
    request = Request(messages=(Message(role="user", text="Look.", images=(jpeg,)),), max_tokens=50)
    await provider.complete(profile(model, f"vision = {str(vision).lower()}"), request)
    assert (base64.b64encode(jpeg).decode() in str(server.bodies[0])) == vision
    assert "Look." in str(server.bodies[0])


async def test_a_schema_asks_for_structured_output(provider, server, profile):
    schema = {"type": "object", "properties": {"summary": {"type": "string"}}}
    for model in (OPENAI, OLLAMA):
        await provider.complete(profile(model), SCENE.model_copy(update={"json_schema": schema}))
    assert server.bodies[0]["response_format"]["json_schema"]["schema"] == schema
    assert server.bodies[1]["format"] == schema


WHISPER = Tool(
    name="whisper", description="In private.", parameters={"type": "object", "properties": {"to": {"type": "string"}}}
)
WITH_TOOLS = SCENE.model_copy(update={"tools": (WHISPER,)})
TO_KIT = {"to": "Kit"}
THINKING = {"type": "thinking", "thinking": "plan", "signature": "signed-by-the-model"}


def openai_call(arguments='{"to": "Kit"}', **fields):
    return {"id": "c1", "type": "function", "function": {"name": "whisper", "arguments": arguments}, **fields}


def gemini_call():
    part = {"functionCall": {"name": "whisper", "args": TO_KIT}, "thoughtSignature": THINKING["signature"]}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    }


def answered(completion):
    results = [Message(role="tool", text="Delivered.", tool_call_id=call.id) for call in completion.tool_calls]
    return WITH_TOOLS.model_copy(update={"messages": (*SCENE.messages, completion.as_message(), *results)})


CLAUDE_CALL = claude_reply(THINKING, {"type": "tool_use", "id": "c1", "name": "whisper", "input": TO_KIT})
SIGNED = {"google": {"thought_signature": THINKING["signature"]}}


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (OPENAI, openai_reply(None, "tool_calls", tool_calls=[openai_call()])),
        (OPENAI, openai_reply(None, "tool_calls", tool_calls=[openai_call(extra_content=SIGNED)])),
        (OPENROUTER, openai_reply(None, "tool_calls", tool_calls=[openai_call()], reasoning_details=[THINKING])),
        (CLAUDE, CLAUDE_CALL),
        (OLLAMA, ollama_reply(tool_calls=[{"function": {"name": "whisper", "arguments": TO_KIT}}])),
        ("gemini/bard", gemini_call()),
    ],
)
async def test_a_native_call_goes_back_with_its_signature_and_its_result(provider, server, profile, model, reply):
    server.answers(reply)
    completion = await provider.complete(profile(model), WITH_TOOLS)
    assert [(call.name, call.arguments) for call in completion.tool_calls] == [("whisper", TO_KIT)]

    await provider.complete(profile(model), answered(completion))
    asked, again = map(json.dumps, server.bodies)
    assert "In private." in asked
    assert "Kit" in again and "Delivered." in again
    assert again.count(THINKING["signature"]) == str(reply).count(THINKING["signature"])


async def test_a_fallback_gets_the_calls_but_not_another_models_thoughts(provider, server, profile):
    server.answers(CLAUDE_CALL)
    completion = await provider.complete(profile(CLAUDE), WITH_TOOLS)
    server.answers(openai_reply())
    await provider.complete(profile(OPENAI), answered(completion))
    assert server.bodies[1]["messages"][2:] == [
        {"role": "assistant", "content": "Good evening.", "tool_calls": [openai_call()]},
        {"role": "tool", "content": "Delivered.", "tool_call_id": "c1"},
    ]


async def test_sloppy_calls_are_mended_and_told_apart(provider, server, profile):
    server.answers(openai_reply(None, tool_calls=[openai_call(each) for each in ("{to: 'Kit'", "", "Kit")]))
    calls = (await provider.complete(profile(OPENAI), WITH_TOOLS)).tool_calls
    assert [call.arguments for call in calls] == [TO_KIT, {}, None]
    assert len({call.id for call in calls}) == 3


async def test_native_tools_come_from_the_list_unless_the_file_says(profile):
    listed, unlisted = profile(CLAUDE), profile(OPENAI)
    off, on = profile(CLAUDE, "native_tools = false"), profile(OPENAI, "native_tools = true")
    assert [each.native_tools for each in (listed, unlisted, off, on)] == [True, False, False, True]


async def test_a_server_without_tools_names_the_setting(provider, server, profile):
    server.answers({"error": "bard does not support tools"}, 400)
    assert "native_tools" in str(await failure_of(provider, profile(OLLAMA)))


def test_tools_and_calls_count_towards_a_requests_size():
    call = ToolCall(id="c1", name="whisper", arguments={"message": "x" * 3000})
    called = answered(Completion(text="", tool_calls=(call,)))
    assert 0 == SCENE.extra_bytes < WITH_TOOLS.extra_bytes < called.extra_bytes - 3000
    assert SCENE.estimated_tokens < WITH_TOOLS.estimated_tokens < called.estimated_tokens - 1000


async def test_a_server_of_its_own_gets_only_the_key_that_the_profile_names(provider, server, profile, monkeypatch):
    monkeypatch.setenv("ATTIC_KEY", "attic")
    address = f'api_base = "{server.address}/v1"'
    await provider.complete(profile(OPENAI, address), SCENE)
    await provider.complete(profile(OPENAI, address, 'api_key_env = "ATTIC_KEY"'), SCENE)
    assert [headers["Authorization"] for headers in server.headers] == ["Bearer no-key", "Bearer attic"]


async def test_a_local_server_needs_no_key(provider, profile, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert (await provider.complete(profile(OPENAI), SCENE)).text == "Good evening."


async def test_a_missing_key_is_named_before_anything_is_sent(provider, server, profile, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    named = await failure_of(provider, profile(OPENAI, 'api_key_env = "NOBODY_SET_THIS"'))
    usual = await failure_of(provider, profile(CLAUDE))
    assert (named.fault, usual.fault, usual.billed) == (Fault.SET_UP, Fault.SET_UP, False)
    assert "NOBODY_SET_THIS" in str(named)
    assert not server.paths


@pytest.mark.parametrize(
    ("model", "reply", "text", "cut_off"),
    [
        (OPENAI, openai_reply(None), "", False),
        (OPENAI, openai_reply("Hello", reasoning_content="plan"), "Hello", False),
        (OPENAI, openai_reply(None, "length", reasoning_content="plan"), "", True),
        (OPENAI, openai_reply("Well, of co", "length"), "Well, of co", True),
        (CLAUDE, claude_reply({"type": "thinking", "thinking": "plan", "signature": "s"}), "Good evening.", False),
        (CLAUDE, claude_reply(stop="max_tokens"), "Good evening.", True),
        (OLLAMA, ollama_reply("length", thinking="plan"), "Good evening.", True),
    ],
)
async def test_only_what_the_model_said_aloud_is_text(provider, server, profile, model, reply, text, cut_off):
    server.answers(reply)
    completion = await provider.complete(profile(model), SCENE)
    assert (completion.text, completion.cut_off) == (text, cut_off)


async def test_usage_counts_cached_tokens_and_leaves_an_unknown_price_unknown(provider, server, profile):
    server.answers(openai_reply(usage={"prompt_tokens_details": {"cached_tokens": 60}}))
    usage = (await provider.complete(profile(OPENAI), SCENE)).usage
    assert usage == Usage(prompt_tokens=100, cached_tokens=60, completion_tokens=10, usd=None)


async def test_a_server_that_reports_no_usage(provider, server, profile):
    server.answers({key: value for key, value in openai_reply().items() if key != "usage"})
    assert await provider.complete(profile(OPENAI), SCENE) == Completion(text="Good evening.")


async def test_claudes_bill_has_cache_reads_and_writes_and_stays_under_the_worst_case(provider, server, profile):
    server.answers(claude_reply(cache_read_input_tokens=1000, cache_creation_input_tokens=2000))
    haiku = profile(CLAUDE)
    usage = (await provider.complete(haiku, SCENE)).usage
    assert (usage.prompt_tokens, usage.cached_tokens) == (3100, 1000)
    assert usage.usd == pytest.approx((100 + 1000 * 0.1 + 2000 * 1.25 + 10 * 5) / 1e6)
    assert usage.usd < haiku.worst_usd(3100, 10)


@pytest.mark.parametrize("model", [OPENAI, CLAUDE])
@pytest.mark.parametrize(("prices", "usd"), [((20, 100), 0.003), ((0, 0), 0)])
async def test_the_files_prices_win(provider, profile, model, prices, usd):
    priced = profile(model, f"input_usd_per_million = {prices[0]}", f"output_usd_per_million = {prices[1]}")
    assert (await provider.complete(priced, SCENE)).usage.usd == pytest.approx(usd)


async def test_openrouter_says_what_it_charged(provider, server, profile):
    server.answers(openai_reply(usage={"cost": 0.004}))
    assert (await provider.complete(profile(OPENROUTER), SCENE)).usage.usd == pytest.approx(0.004)


LLAMA_CPP = "the request exceeds the available context size, try increasing it"
VLLM = "The decoder prompt (length 5000) is longer than the maximum model length of 4096."
PER_MINUTE = "You exceeded your current quota. quotaId: GenerateRequestsPerMinutePerProjectPerModel"


@pytest.mark.parametrize(
    ("model", "status", "body", "fault"),
    [
        (OPENAI, 400, error("Please reduce the messages.", code="context_length_exceeded"), Fault.TOO_LONG),
        (OPENAI, 400, error(LLAMA_CPP, type="exceed_context_size_error"), Fault.TOO_LONG),
        (OPENAI, 500, error("Context size has been exceeded."), Fault.TOO_LONG),
        (OPENAI, 400, {"object": "error", "message": VLLM}, Fault.TOO_LONG),
        (OPENAI, 429, error("Request too large for voice on tokens per min (TPM)"), Fault.TOO_LONG),
        (OLLAMA, 400, {"error": "the input length exceeds the context length"}, Fault.TOO_LONG),
        (OLLAMA, 500, {"error": "prompt too long; exceeded max context length by 9 tokens"}, Fault.TOO_LONG),
        (OPENROUTER, 400, error("This endpoint's maximum context length is 8192 tokens."), Fault.TOO_LONG),
        (CLAUDE, 400, error("prompt is too long: 210000 tokens > 200000 maximum"), Fault.TOO_LONG),
        (CLAUDE, 413, error("Request exceeds the maximum size", type="request_too_large"), Fault.TOO_LONG),
        (OPENAI, 429, error("You exceeded your current quota.", code="insufficient_quota"), Fault.SET_UP),
        (CLAUDE, 400, error("Your credit balance is too low to access the Anthropic API."), Fault.SET_UP),
        (OPENROUTER, 402, error("This request requires more credits."), Fault.SET_UP),
        (OPENROUTER, 429, error("Rate limit exceeded: free-models-per-day"), Fault.SET_UP),
        (OPENAI, 401, error("Incorrect API key provided"), Fault.SET_UP),
        ("gemini/bard", 400, error("API key not valid. Please pass a valid API key."), Fault.SET_UP),
        (OPENROUTER, 400, error("some/bard is not a valid model ID"), Fault.SET_UP),
        (OLLAMA, 404, {"error": "model 'bard' not found"}, Fault.SET_UP),
        (OLLAMA, 500, {"error": "model requires more system memory (9 GiB) than is available"}, Fault.SET_UP),
        (OPENAI, 400, error("The response was filtered.", code="content_filter"), Fault.REFUSED),
        (OPENROUTER, 403, error("some/bard requires moderation. Your input was flagged"), Fault.REFUSED),
        (OPENAI, 400, error("Conversation roles must alternate"), Fault.REJECTED),
        (OPENAI, 422, {"detail": [{"loc": ["body", "top_k"], "msg": "Extra inputs"}]}, Fault.REJECTED),
        ("gemini/bard", 429, error(PER_MINUTE, status="RESOURCE_EXHAUSTED"), Fault.BUSY),
        (OPENROUTER, 200, error("Provider returned error", code=429), Fault.BUSY),
        (CLAUDE, 529, error("Overloaded", type="overloaded_error"), Fault.BUSY),
        (OPENAI, 502, "<h1>Bad Gateway</h1>", Fault.BUSY),
        *((model, status, error("Sorry"), Fault.BUSY) for model in EVERY_KIND for status in (429, 500)),
    ],
)
async def test_each_error_has_its_fault_after_one_attempt(provider, server, profile, model, status, body, fault):
    server.answers(body, status)
    failure = await failure_of(provider, profile(model))
    assert (failure.fault, failure.billed, len(server.paths)) == (fault, False, 1)


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (OPENAI, openai_reply("", "content_filter")),
        (OPENAI, openai_reply(None, refusal="I cannot help with that.")),
        (CLAUDE, claude_reply(stop="refusal")),
    ],
)
async def test_a_refusal_is_not_a_reply(provider, server, profile, model, reply):
    server.answers(reply)
    failure = await failure_of(provider, profile(model))
    assert (failure.fault, failure.billed) == (Fault.REFUSED, True)


@pytest.mark.parametrize(
    ("model", "body"),
    [
        *((model, body) for model in EVERY_KIND for body in ("<html>Welcome</html>", {})),
        (OPENAI, openai_reply() | {"choices": []}),
        (OPENROUTER, openai_reply("Good ev", "error")),
    ],
)
async def test_a_garbled_answer_may_have_been_billed(provider, server, profile, model, body):
    server.answers(body)
    failure = await failure_of(provider, profile(model))
    assert (failure.fault, failure.billed) == (Fault.BUSY, True)


@pytest.mark.parametrize("model", [OPENAI, CLAUDE])
async def test_retry_after_in_seconds_or_as_a_date(provider, server, profile, model):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)
    waits = []
    for header in ("2", soon, "Mon, 01 Jan 2001 00:00:00 GMT", "presently", "nan"):
        server.answers(error("Slow down"), 429, {"Retry-After": header})
        waits.append((await failure_of(provider, profile(model))).retry_after)
    assert waits == [2, pytest.approx(600, abs=30), 0, None, None]


@pytest.mark.parametrize("model", [OPENAI, CLAUDE])
async def test_the_timeout_holds_against_a_server_that_drips(provider, server, profile, model):
    async def drip(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b" ")
            await asyncio.sleep(0.02)

    server.handler = drip
    failure = await failure_of(provider, profile(model, "timeout = 0.3"))
    assert (failure.fault, failure.billed) == (Fault.TIMEOUT, True)


@pytest.mark.parametrize("model", [OPENAI, CLAUDE, OLLAMA])
async def test_a_server_that_hangs_up_and_then_is_gone(provider, server, profile, model):
    async def hang_up(request):
        request.transport.close()
        return web.Response()

    server.handler = hang_up
    dropped = await failure_of(provider, profile(model))
    await server.listener.close()
    gone = await failure_of(provider, profile(model))
    assert (dropped.fault, dropped.billed, len(server.paths)) == (Fault.BUSY, True, 1)
    assert (gone.fault, gone.billed) == (Fault.BUSY, False)


async def test_cancelling_a_call_is_not_a_failure(provider, server, profile):
    async def cancel(_):
        call.cancel()
        return web.Response()

    server.handler = cancel
    call = asyncio.create_task(provider.complete(profile(OPENAI), SCENE))
    with pytest.raises(asyncio.CancelledError):
        await call


@pytest.mark.parametrize("model", EVERY_KIND)
async def test_no_key_story_or_address_gets_out(provider, server, profile, model, caplog, capfd, recwarn):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.WARNING, "aiohttp")  # The imitation's own log.
    await provider.complete(profile(model), SCENE)
    server.answers(error(f"{KEY} may not say: {STORY}"), 400)
    failure = await failure_of(provider, profile(model))
    await asyncio.sleep(0.05)
    printed = "".join(capfd.readouterr())
    shown = "".join([*traceback.format_exception(failure), caplog.text, *(str(each.message) for each in recwarn)])
    assert not any(secret in shown for secret in (KEY, STORY, server.address))
    assert (printed, failure.__context__) == ("", None)


async def test_warming_up_contacts_nobody(provider, profile, connections):
    models = [*EVERY_KIND, "gemini/bard", "ollama/new-to-litellm"]
    profiles = [profile(model).model_copy(update={"name": model}) for model in models]
    await provider.warm_up(Profiles([*profiles, Profile(name="keyless", model=OPENAI, api_key_env="NOBODY_SET_THIS")]))
    await asyncio.sleep(0.05)
    assert not connections


async def test_the_list_fills_in_what_the_file_leaves_out(profile):
    haiku = profile("claude-haiku-4-5")
    assert (haiku.model, haiku.context_tokens, haiku.vision, haiku.reasoning_tokens) == (CLAUDE, 200_000, True, 0)
    assert profile("gemini/gemini-flash-latest").reasoning_tokens > 0
    assert profile("ollama/llama3.1").input_usd_per_token is None
    for unknown in ("openai/claude-haiku-4-5", "anthropic/claude-of-tomorrow", OLLAMA):
        assert (profile(unknown).context_tokens, profile(unknown).worst_usd(1, 1)) == (16_000, None)


async def test_a_name_without_a_provider_is_not_described(provider):
    assert [provider.describe(name) for name in ("my-bard", "antropic/bard")] == [None, None]


@pytest.mark.parametrize("model", ["claude-haiku-5-5", "gpt-6-sol", "gemini/gemini-pro-latest", "dashscope/qwen-flash"])
@pytest.mark.parametrize("prompt_tokens", [1000, 150_000, 400_000])
async def test_the_worst_case_covers_litellms_own_bill(profile, model, prompt_tokens):
    import litellm

    for written in (0, prompt_tokens):
        bill = litellm.cost_per_token(model, prompt_tokens, 500, cache_creation_input_tokens=written)
        assert sum(bill) <= profile(model).worst_usd(prompt_tokens, 500) + 1e-12


async def test_a_moderation_endpoint_answers_as_a_chat_model_would(server, provider, tmp_path):
    found = {"sexual/minors": True, "violence": True, "violence/graphic": True, "self-harm/intent": True, "hate": False}
    server.answers(
        {"id": "1", "model": "m", "results": [{"flagged": True, "categories": found, "category_scores": {}}]}
    )
    named = "openai/omni-moderation-latest"
    profile = load_profiles(tmp_path / "none.toml", None, None, provider.describe, concierge_model=named).concierge
    completion = await provider.complete(profile, SCENE)

    assert classifier.read(completion.text) == {"minors", "gore", "self-harm"} and completion.usage.usd == 0
    assert server.paths == ["/moderations"] and server.bodies == [{"input": STORY, "model": "omni-moderation-latest"}]

    server.answers(error("Incorrect API key."), 401)
    with pytest.raises(ModelFailure) as failure:
        await provider.complete(profile, SCENE)
    assert failure.value.fault == Fault.SET_UP
