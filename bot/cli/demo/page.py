"""simcord's preview page, made to behave like a chat window. It touches simcord's private names."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import simcord
from aiohttp import web
from simcord.backend.models import Message
from simcord.preview import Preview, _messages, _snapshot
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.domain.errors import SoireeError

GLANCE = 0.1
"""Seconds between looks for something new to show."""

_ADDITIONS = {
    route: Path(__file__).with_name(name).read_text(encoding="utf-8")
    for route, name in (("/preview.css", "page.css"), ("/app.js", "page.js"))
}


class _PageServer(PreviewServer):
    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await super()._static(request)
        if addition := _ADDITIONS.get(request.path):
            response.text = f"{response.text}\n{addition}"
        return response


class ChatPage(Preview):
    # A tab sleeps while its user carries a packet elsewhere, and must still work when they come back.
    _PAGE_LEASE_SECONDS = 24 * 3600.0
    _MAX_PAGES = 64

    async def keep_fresh(self) -> None:
        """Shows what the bot posts, until the page ends the demo. simcord would wait for the viewer's next action."""
        shown = 0
        while not self._closed:
            if (happened := len(self.env.backend.transcript)) != shown:
                with suppress(simcord.SetupError):  # Somebody's action is under way.
                    await self.refresh()
                    shown = happened
            await asyncio.sleep(GLANCE)

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        # simcord turns an action down if anything has been posted since the browser last looked. Discord does not.
        if isinstance(body, Mapping):
            body = {**body, "published_revision": self._get_page(context_id).revision}
        return await super()._action(context_id, body)

    def _initial_target(self, viewer: Any, channel_id: int) -> None:
        """With no message singled out, the page opens at the newest and follows the talk."""


@asynccontextmanager
async def open_page(
    env: simcord.Env, channel: simcord.ChannelHandle, viewers: Sequence[simcord.MemberActor], port: int
) -> AsyncIterator[ChatPage]:
    page = ChatPage(
        env,
        channel,
        tuple(viewers),
        layout="channel",
        display="responsive",
        width=960,
        height=720,
        locale="en-US",
        timezone="UTC",
        presentation_time=None,
        assets=None,
        port=port,
    )
    page._server = _PageServer(page, port)
    async with AsyncExitStack() as stack:
        stack.enter_context(_names_and_faces())
        try:
            await stack.enter_async_context(page)
        except simcord.SetupError as error:
            if isinstance(error.__cause__, OSError):
                raise SoireeError(
                    f"Port {port} is taken or not allowed. Choose another, or leave --port out."
                ) from None
            raise SoireeError(f"The demo's page cannot open. {error}") from None
        yield page


@contextmanager
def _names_and_faces() -> Iterator[None]:
    """The whole cast speaks through one webhook, whose avatars are attachments."""
    folds, resolve = _messages._is_compact_message, _Page._resolve_blob

    def under_one_name(previous: Message | None, message: Message, *rest: Any) -> bool:
        return previous is not None and previous.author_name == message.author_name and folds(previous, message, *rest)

    def with_portraits(page: _Page, record: Any, metadata: Mapping[str, Any], source: Any) -> None:
        resolve(page, record, metadata, ("attachment",) if record.key.startswith("webhook-avatar:") else source)

    with (
        patch.object(_snapshot, "_is_compact_message", under_one_name),
        patch.object(_Page, "_resolve_blob", with_portraits),
    ):
        yield
