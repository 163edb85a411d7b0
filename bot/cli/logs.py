"""The log's two formats. Neither holds a key, nor an exception's message, which may quote the story."""

import json
import logging
import os
import re
import traceback
from datetime import UTC, datetime
from types import TracebackType

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE)$", re.IGNORECASE)
_SHORTEST_SECRET = 8
"""A local server's key is often a word such as `none`, which must not be struck from every message."""

ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class Discreet(logging.Formatter):
    """Soirée's own messages are written to be safe. This is for those of its libraries."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        named = (value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name))
        self._secrets = sorted((each for each in named if len(each) >= _SHORTEST_SECRET), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have left its own.
        return super().format(record)

    def formatMessage(self, record: logging.LogRecord) -> str:
        record.message = self.message_of(record)
        return super().formatMessage(record)

    def formatException(self, ei: ExcInfo) -> str:
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + (kind.__qualname__ if kind else "")

    def message_of(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if record.name == "asyncio":  # It goes on to print the task, with its exception's message.
            message = re.split(r"[\n(]", message)[0]
        for secret in self._secrets:
            message = message.replace(secret, "[secret]")
        return message


class JsonLines(Discreet):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": self.message_of(record),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)
