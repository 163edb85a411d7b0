"""The real litellm's image generation, against imitations of the providers on loopback."""

import asyncio
import base64
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Loopback

from bot.domain.errors import BrokenFile, SoireeError
from bot.llm import painting
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import load_profiles
from tests.llm.test_provider import KEY, connections, error, openai_reply, provider, server  # noqa: F401 (fixtures)
from tests.support.model import png

PROMPT = "A duke on a pier."
IMAGE = png()
ENCODED = base64.b64encode(IMAGE).decode()


@pytest.fixture
def studio(provider, server, tmp_path):  # noqa: F811
    return Studio(provider, server, tmp_path / "profiles.toml")


class Studio:
    def __init__(self, litellm, imitation, path):
        self.litellm, self.server, self.path = litellm, imitation, path

    def profiles(self, model, *lines):
        self.path.write_text("\n".join(lines))
        return load_profiles(self.path, "openai/voice", None, self.litellm.describe, image_model=model)

    async def paint(self, model="openai/easel", *lines):
        """Gives the picture, and what it is booked at."""
        profile = self.profiles(model, "[image]", *lines).image
        painted = await self.litellm.paint(profile, PROMPT)
        return painted.image, painting.cost(profile, painted).usd

    async def failure(self, *arguments):
        with pytest.raises(ModelFailure) as raised:
            await self.paint(*arguments)
        assert KEY not in str(raised.value) and PROMPT not in str(raised.value)
        return raised.value


@pytest.fixture
async def files():
    """A server for pictures at an address, which also makes them."""

    async def handle(request):
        listener.requests.append(request)
        if request.method == "POST":
            return web.json_response({"created": 1, "data": [{"url": listener.answer}]})
        if request.path == "/moved":
            raise web.HTTPFound(request.query["to"])
        return web.Response(body=IMAGE) if request.path == "/a.png" else web.Response(status=404)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    async with Loopback(app, host="127.0.0.1") as listener:
        listener.requests, listener.address = [], f"http://127.0.0.1:{listener.port}"
        listener.setting = f'api_base = "{listener.address}/v1"'
        yield listener


async def test_a_listed_model_is_booked_at_its_bill(studio):
    tokens = {"input_tokens": 50, "output_tokens": 1000, "total_tokens": 1050}
    usage = tokens | {"input_tokens_details": {"text_tokens": 50, "image_tokens": 0}}
    studio.server.answers({"created": 1, "data": [{"b64_json": ENCODED}], "usage": usage})

    image, usd = await studio.paint("gpt-image-1", 'size = "1536X1024"', 'quality = "Low"')

    assert image == IMAGE and 0.01 < usd < 0.1 < painting.worst_case(studio.profiles("gpt-image-1").image).usd < 0.5
    assert studio.server.paths == ["/images/generations"]
    assert studio.server.bodies == [{"model": "gpt-image-1", "prompt": PROMPT, "size": "1536x1024", "quality": "low"}]


@pytest.mark.parametrize(("lines", "usd"), [((), 0.25), (("usd_per_image = 0",), 0), (("usd_per_image = 0.02",), 0.02)])
async def test_an_unlisted_model_has_the_operators_price_or_a_high_one(studio, lines, usd):
    studio.server.answers({"created": 1, "data": [{"b64_json": ENCODED}]})

    assert await studio.paint("openai/easel", *lines) == (IMAGE, usd)


@pytest.mark.parametrize("model", ["gemini/gemini-2.5-flash-image", "openrouter/some/easel"])
async def test_other_providers_answer_in_their_own_way_and_leave_the_loop_free(studio, model):
    # The imitation runs on this loop, so a call that blocked it would never be answered.
    gemini = {"candidates": [{"content": {"parts": [{"inlineData": {"mimeType": "image/png", "data": ENCODED}}]}}]}
    images = [{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{ENCODED}"}}]
    studio.server.answers(gemini if "gemini" in model else openai_reply(images=images))

    image, usd = await studio.paint(model, "timeout = 20")

    assert image == IMAGE and usd > 0


@pytest.mark.parametrize("answer", ["{}/a.png", "/a.png", "{}/moved?to=/a.png", f"data:image/png;base64,{ENCODED}"])
async def test_an_address_is_fetched_without_the_key(studio, files, answer):
    files.answer = answer.format(files.address)

    assert (await studio.paint("openai/easel", files.setting, 'api_key_env = "OPENAI_API_KEY"'))[0] == IMAGE
    assert ["Authorization" in each.headers for each in files.requests] == [e.method == "POST" for e in files.requests]


@pytest.mark.parametrize("answer", ["http://{}/a.png", "https://{}/a.png", "/moved?to=http://{}/a.png"])
async def test_another_server_on_this_machine_is_not_asked(studio, files, answer):
    files.answer = answer.format(studio.server.address.removeprefix("http://"))

    assert "neither on its own server" in str(await studio.failure("openai/easel", files.setting))
    assert not studio.server.paths


async def test_the_operators_netrc_is_not_sent_with_it(studio, files, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login operator password hunter2")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    files.answer = "/a.png"

    await studio.paint("openai/easel", files.setting)

    assert "Authorization" not in files.requests[-1].headers


async def test_a_name_that_turns_private_after_its_check_is_not_dialled(studio, files, monkeypatch):
    # A second loopback address plays the public one, and is never dialled either.
    answers, look_up = iter(["127.0.0.2", "127.0.0.1"]), socket.getaddrinfo

    def turning(host, port, *arguments, **options):
        if host != "easel.test":
            return look_up(host, port, *arguments, **options)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (next(answers), port))]

    monkeypatch.setattr(socket, "getaddrinfo", turning)
    monkeypatch.setattr("bot.llm.fetching._is_public", lambda address: address == "127.0.0.2")
    files.answer = f"https://easel.test:{studio.server.listener.port}/a.png"

    assert "neither on its own server" in str(await studio.failure("openai/easel", files.setting))
    assert not list(answers)


async def test_a_file_is_not_read_and_redirects_end(studio, files, tmp_path):
    (tmp_path / "a.png").write_bytes(IMAGE)
    for files.answer, said in (((tmp_path / "a.png").as_uri(), "neither on its own"), ("/moved?to=%23", "fetched")):
        assert said in str(await studio.failure("openai/easel", files.setting))


@pytest.mark.parametrize("model", ["openai/easel", "gemini/gemini-2.5-flash-image"])
async def test_a_call_that_is_given_up_holds_no_thread_that_the_loop_needs_or_waits_for(studio, model):
    asked, loop = asyncio.Event(), asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(1))
    studio.server.handler = lambda request: asked.set() or asyncio.Event().wait()
    call = asyncio.create_task(studio.paint(model, "timeout = 20"))
    await asked.wait()
    call.cancel()

    assert await asyncio.wait_for(asyncio.to_thread(int, 1), 10)
    assert all(each.daemon for each in threading.enumerate() if each.name == "picture")


async def test_a_picture_that_is_missing_or_too_large_is_paid_for_all_the_same(studio, files, monkeypatch):
    monkeypatch.setattr(painting, "LARGEST", len(IMAGE) - 10)
    for files.answer, said in (("/gone", "fetched"), ("/a.png", "smaller"), (f"data:,{ENCODED}", "smaller")):
        failure = await studio.failure("openai/easel", files.setting)
        assert said in str(failure) and failure.billed


@pytest.mark.parametrize(
    ("body", "status", "fault", "billed"),
    [
        (error(f"{PROMPT} was rejected by the safety system.", code="moderation_blocked"), 400, Fault.REFUSED, False),
        (error("Invalid size."), 400, Fault.REJECTED, False),
        (error(f"Incorrect API key provided: {KEY}"), 401, Fault.SET_UP, False),
        (error("Slow down."), 429, Fault.BUSY, False),
        ({"created": 1, "data": []}, 200, Fault.REFUSED, True),
        ({"created": 1, "data": [{"b64_json": "abcde"}]}, 200, Fault.BUSY, True),
        ("<html>Welcome</html>", 200, Fault.BUSY, True),
    ],
)
async def test_a_failure_is_explained_after_one_request(studio, body, status, fault, billed):
    studio.server.answers(body, status)

    failure = await studio.failure()

    assert (failure.fault, failure.billed, len(studio.server.paths)) == (fault, billed, 1)


@pytest.mark.parametrize("reason", ["NO_IMAGE", "STOP"])
async def test_gemini_charges_for_an_answer_without_a_picture(studio, reason):
    studio.server.answers({"candidates": [{"finishReason": reason, "content": {"parts": [{"text": "No."}]}}]})

    failure = await studio.failure("gemini/gemini-2.5-flash-image")

    assert failure.fault == Fault.REFUSED and failure.billed


async def test_a_server_that_never_answers_is_given_up(studio):
    studio.server.handler = lambda request: asyncio.Event().wait()

    assert (await studio.failure("openai/easel", "timeout = 0.2")).fault == Fault.TIMEOUT


async def test_the_image_profile_is_no_voice(studio):
    profiles = studio.profiles(None, "[Image]", 'model = "openai/easel"')

    assert profiles.image.model == "openai/easel" and "image" not in profiles.names
    with pytest.raises(SoireeError, match="no profile called"):
        profiles.get("image")
    assert studio.profiles(None).image is None


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        (("[image]", 'size = "1024x1024"'), "SOIREE_IMAGE_MODEL"),
        (("[image]", 'size = "large"'), "a width and a height"),
        (("[image]", "temperature = 1.0"), "no use for `temperature`"),
        (("[default]", "usd_per_image = 1"), "Move it to the profile"),
    ],
)
async def test_a_mistake_in_the_profile_says_what_to_do(studio, lines, advice):
    with pytest.raises(BrokenFile, match=advice):
        studio.profiles(None, *lines)
