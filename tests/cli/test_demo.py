import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from bot.cli.demo import run_demo
from bot.cli.settings import Settings
from bot.domain.errors import SoireeError
from tests.support.browser import needs_chromium, window_on
from tests.support.demo import demo_process


@pytest.fixture
def provider():
    """An OpenAI-compatible server that gives its `replies` in order."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            message = {"role": "assistant", "content": server.replies.pop(0)}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@needs_chromium
def test_with_no_token_and_no_key_the_gm_carries_the_scene(tmp_path):
    with demo_process(tmp_path) as (_, address), window_on(address) as window:
        window.say("Odile, have you found an umbrella?")
        packet = window.packet()
        assert "Odile Varga" in packet and "have you found an umbrella?" in packet

        window.paste("We have several.")
        reply = window.message("We have several.")
        expect(reply.get_by_text("Odile", exact=True)).to_be_visible()
        expect(reply).to_be_in_viewport()

        window.run("whisper", to="Tuppence", text="The parcel is mine.")
        expect(window.message("The parcel is mine.")).to_be_visible()
        window.run("courier")
        expect(window.message("an answer to a whisper")).to_be_visible()
        assert "The parcel is mine." in window.packet()
        window.paste("I shall tell nobody.")
        expect(window.message("I shall tell nobody.")).to_be_visible()

        window.view_as("Player")
        window.say("Did I miss anything?")
        expect(window.message("We have several.")).to_be_visible()
        seen = window.page.content()
        assert "The parcel is mine." not in seen and "I shall tell nobody." not in seen


@needs_chromium
def test_the_configured_model_voices_the_cast_and_nothing_is_kept(tmp_path, provider):
    provider.replies = ["We have several.", "I shall tell nobody."]
    home = tmp_path / "home"
    home.mkdir()
    (home / ".env").write_text(f"SOIREE_MODEL=openai/own\nOPENAI_API_BASE=http://127.0.0.1:{provider.server_port}/v1")

    with demo_process(tmp_path) as (process, address), window_on(address) as window:
        expect(window.message("Things to try")).to_be_in_viewport()
        window.view_as("Player")
        window.say("Odile, have you found an umbrella?")
        expect(window.message("We have several.")).to_contain_text("Odile")
        window.run("whisper", to="Tuppence", text="The parcel is mine.")
        expect(window.message("I shall tell nobody.")).to_be_in_viewport()

        window.page.get_by_text("More", exact=True).click()
        window.page.get_by_role("button", name="End preview session").click()
        said, _ = process.communicate(timeout=60)

    assert process.returncode == 0 and "Traceback" not in said
    assert [each.name for each in home.iterdir()] == [".env"]
    assert not list((tmp_path / "tmp").glob("soiree-demo-*"))


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    with pytest.raises(SoireeError, match=r"pip install .*\[demo\]"):
        run_demo(Settings())
