import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from bot.cli import lifetime
from bot.discord_io import handlers
from bot.scenes import cancelling
from bot.scenes.workers import Workers

PROGRAM = """
import asyncio, sys, time, types
from pathlib import Path
from bot.cli.lifetime import run_until_stopped, start_log
from bot.memory.recall import LocalModel

class SlowModel:
    list_supported_models = lambda: [{"model": "m", "sources": {"hf": "m"}, "model_file": "", "additional_files": []}]
    def __init__(self, *_, **__):
        print("loading", flush=True)
        while not Path("tidied").exists():
            time.sleep(0.01)
        time.sleep(0.3)
    def embed(self, texts):
        print("loaded", flush=True)
        return []

class Anything(types.ModuleType):
    TextEmbedding = SlowModel
    __getattr__ = lambda self, name: lambda *_, **__: None

for name in ("onnxruntime", "fastembed", "fastembed.common.model_description", "huggingface_hub"):
    sys.modules[name] = Anything(name)

async def work():
    LocalModel("m", Path()).start()
    try:
        await asyncio.Event().wait()
    finally:
        print("tidying", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        Path("tidied").touch()

start_log("INFO")
run_until_stopped(work())
"""


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM")
def test_two_sigterms_cut_short_neither_the_tidying_nor_a_model_that_is_loading(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", PROGRAM], cwd=tmp_path, text=True, **pipes) as process:
        for step in ("loading", "tidying"):
            assert process.stdout.readline() == f"{step}\n"
            process.send_signal(signal.SIGTERM)
        said, log = process.communicate("\n", timeout=60)

    assert (process.returncode, said) == (0, "loaded\n")
    assert "Stopped." in log


async def stubborn():
    with suppress(asyncio.CancelledError):
        await asyncio.Event().wait()
    await asyncio.Event().wait()


async def test_work_that_swallows_a_cancellation_is_stopped_all_the_same(monkeypatch):
    monkeypatch.setattr(cancelling, "AGAIN_AFTER", 0.01)
    before, workers = asyncio.all_tasks(), Workers()
    workers.wake("job", stubborn)
    connection = asyncio.create_task(lifetime.unfailingly_stoppable(stubborn()))
    for _ in range(3):
        await asyncio.sleep(0)

    connection.cancel()
    await asyncio.wait([connection])
    await workers.stop()

    assert asyncio.all_tasks() == before


async def test_no_handler_outlives_the_client_or_starts_after_it(party, monkeypatch):
    monkeypatch.setattr(handlers, "GRACE", 0.01)
    client, started = party.env.bot, []

    async def on_knock():
        started.append(asyncio.current_task())
        await asyncio.Event().wait()

    client.add_listener(on_knock)
    client.dispatch("knock")
    await client.close()
    client.dispatch("knock")
    await asyncio.sleep(0)

    assert [task.done() for task in started] == [True]
