"""An OpenAI-compatible provider that answers at once, and simulates a prefix cache."""

import json
from typing import NamedTuple

from aiohttp import web

from .clerk import fill_form
from .prose import Prose

VOICE, STAFF = "openai/voice", "openai/staff"
CHARACTERS_PER_TOKEN = 4
CACHE_BLOCK = 64 * CHARACTERS_PER_TOKEN
CACHED_PRICE = 0.1


def tokens(text):
    return len(text) // CHARACTERS_PER_TOKEN


class Call(NamedTuple):
    is_staff: bool
    prompt: str
    cached_tokens: int

    @property
    def billed_tokens(self):
        return tokens(self.prompt) - (1 - CACHED_PRICE) * self.cached_tokens


class ModelServer:
    def __init__(self):
        self.calls = []
        self._prefixes = set()
        # Apart, so that a bot with staff gets the same replies as one without.
        self._voice, self._staff = Prose("voice"), Prose("staff")

    @property
    def routes(self):
        return [web.post("/v1/chat/completions", self._complete)]

    def _read_cache(self, model, prompt):
        """How many tokens at its start have been sent to this model before, in whole blocks."""
        prefix, cached = hash(model), 0
        for end in range(CACHE_BLOCK, len(prompt) + 1, CACHE_BLOCK):
            prefix = hash((prefix, prompt[end - CACHE_BLOCK : end]))
            cached = end if prefix in self._prefixes else cached
            self._prefixes.add(prefix)
        return tokens(prompt[:cached])

    async def _complete(self, request):
        body = await request.json()
        model, messages = body["model"], body["messages"]
        schemas = [json.dumps(body[key]) for key in ("tools", "response_format") if body.get(key)]
        prompt = "\n".join([*schemas, *(f"<{each['role']}>{each['content']}" for each in messages)])
        call = Call(STAFF.endswith(model), prompt, self._read_cache(model, prompt))
        self.calls.append(call)
        if call.is_staff:
            reply = fill_form(self._staff, [each["content"] for each in messages])
        else:
            reply = self._voice.character_line()
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
        usage = {
            "prompt_tokens": tokens(prompt),
            "completion_tokens": tokens(reply),
            "total_tokens": tokens(prompt) + tokens(reply),
            "prompt_tokens_details": {"cached_tokens": call.cached_tokens},
        }
        head = {"id": f"call-{len(self.calls)}", "object": "chat.completion", "created": 0, "model": model}
        return web.json_response(head | {"choices": [choice], "usage": usage})
