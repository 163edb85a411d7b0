import os
import signal
import subprocess
import sys

import pytest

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
