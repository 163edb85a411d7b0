"""A model that says what the test tells it to."""

import asyncio
import inspect
import io
import json
import re
from collections import deque
from dataclasses import dataclass

from PIL import Image

from bot.domain.request import Completion, Request, Usage
from bot.llm.painting import Painted
from bot.llm.profiles import Profile


def png(colour="teal", size=(64, 48)):
    Image.new("RGB", size, colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


@dataclass
class Call:
    profile: Profile
    request: Request

    @property
    def text(self):
        return "\n".join(message.text for message in self.request.messages)

    @property
    def speaker(self):
        """The character whose voice is asked for; None for the staff's work and a generator's."""
        found = None if self.request.json_schema else re.search(r"^# You: (.*)$", self.text, re.MULTILINE)
        return found and found[1]


class Slow:
    """A reply that the model goes on thinking about until the test lets it finish."""

    def __init__(self, reply="At last."):
        self.reply, self.asked, self._done = reply, asyncio.Event(), asyncio.Event()

    async def __call__(self, call):
        self.asked.set()
        await self._done.wait()
        return self.reply

    def finish(self):
        self._done.set()


async def _played(reply, asked):
    if callable(reply):
        reply = reply(asked)
    if inspect.isawaitable(reply):
        reply = await reply
    if isinstance(reply, BaseException):
        raise reply
    return reply


class ScriptedModel:
    """A reply is a text, a dict for JSON, a Completion, an exception to raise, or a function of the call."""

    def __init__(self):
        self.calls = []
        self.voice = lambda call: f"Reply {len(self.voice_calls())} from {call.speaker}."
        self.staff = lambda call: {"summary": "Time passed."}
        self.painted = []
        """The prompts of the pictures that were asked for."""
        self.painter = lambda prompt: png()
        self._next = deque()

    def says(self, *replies):
        """The characters' next replies."""
        self._next.extend(replies)

    def voice_calls(self, speaker=None):
        return [call for call in self.calls if call.speaker and speaker in (None, call.speaker)]

    def staff_calls(self):
        return [call for call in self.calls if not call.speaker]

    async def paint(self, profile, prompt):
        self.painted.append(prompt)
        return Painted(await _played(self.painter, prompt))

    async def complete(self, profile, request):
        self.calls.append(call := Call(profile, request))
        reply = self.staff if request.json_schema else self._next.popleft() if self._next else self.voice
        reply = await _played(reply, call)
        if isinstance(reply, Completion):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        asked, said = len(call.text) // 4, len(text) // 4
        usage = Usage(prompt_tokens=asked, completion_tokens=said, usd=profile.worst_usd(asked, said))
        return Completion(text=text, usage=usage)
