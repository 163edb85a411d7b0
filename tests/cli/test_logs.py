import asyncio
import gc
import json
import logging

import pytest

from bot.cli.logs import Discreet, JsonLines

STORY, KEY = "the heir is Mira", "sk-0123456789"


async def stumble():
    raise ValueError(STORY)


@pytest.mark.parametrize("kind", [Discreet, JsonLines])
async def test_a_librarys_message_holds_no_key_and_no_story(kind, caplog, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", KEY)
    caplog.handler.setFormatter(kind())

    logging.getLogger("library").warning("Refused %s", KEY)
    await asyncio.wait([asyncio.create_task(stumble())])
    await asyncio.sleep(0)
    gc.collect()

    assert "Refused [secret]" in caplog.text and "in stumble" in caplog.text and "ValueError" in caplog.text
    assert STORY not in caplog.text and KEY not in caplog.text


def test_json_keeps_each_record_on_one_line(caplog):
    caplog.handler.setFormatter(JsonLines())

    logging.getLogger("bot.scenes").warning('Two "lines"\nof Soirée, %d%%', 100)

    [line] = caplog.text.splitlines()
    entry = json.loads(line)
    assert entry.pop("time").endswith("+00:00")
    assert entry == {"level": "WARNING", "logger": "bot.scenes", "message": 'Two "lines"\nof Soirée, 100%'}
