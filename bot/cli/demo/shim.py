"""Where simcord differs from Discord in a way that Soirée would notice. It touches simcord's private names."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import discord
from simcord.backend import Backend, serializers
from simcord.backend.errors import BackendError
from simcord.backend.models import Channel, Message, Webhook
from simcord.http import client, router
from simcord.http.routes import interactions

_REFUSED_NAME = re.compile(r"clyde|discord|```|^(everyone|here)$|^.{81}|^$", re.IGNORECASE)


@dataclasses.dataclass
class Facts:
    """What simcord has no place for."""

    operator_id: int = 0
    age_restricted: set[int] = dataclasses.field(default_factory=set)
    applications: dict[int, int] = dataclasses.field(default_factory=dict)
    """By webhook: the other bot that it belongs to."""


@contextmanager
def like_discord() -> Iterator[Facts]:
    facts = Facts()
    find_hook, dispatch, raise_for = interactions._incoming_webhook, router.dispatch, client._raise_for
    message_payload, channel_payload = serializers.message_payload, serializers.channel_payload

    def hook_in_thread(request: router.RequestContext) -> Webhook:
        hook: Webhook = find_hook(request)
        return dataclasses.replace(hook, channel_id=int(request.params.get("thread_id", hook.channel_id)))

    def with_application(backend: Backend, message: Message, **options: Any) -> dict[str, Any]:
        payload = dict(message_payload(backend, message, **options))
        if (hook := backend.webhooks.get(message.webhook_id or 0)) and hook.creator_id == backend.bot_user.id:
            payload["application_id"] = str(backend.application_id)
        elif hook and hook.id in facts.applications:
            payload["application_id"] = str(facts.applications[hook.id])
        return payload

    def with_age_restriction(backend: Backend, channel: Channel) -> dict[str, Any]:
        return {**channel_payload(backend, channel), "nsfw": channel.id in facts.age_restricted}

    def raise_server_errors(error: BackendError) -> None:
        if error.status >= 500:
            response: Any = client._FakeResponse(error.status)
            raise discord.DiscordServerError(response, error.to_json())
        raise_for(error)

    def strictly(backend: Backend, method: str, path: str, **request: Any) -> Any:
        _check(backend, method, path, request.get("params") or {}, request.get("json"))
        if method == "PATCH" and request.get("json") == {"archived": False}:  # This takes no Manage Channels.
            thread = backend.edit_channel(int(path.split("/")[2]), {}, thread_metadata={"archived": False})
            return serializers.channel_payload(backend, thread)
        answer = dispatch(backend, method, path, **request)
        if path == "/oauth2/applications/@me":
            answer["owner"] = serializers.user_payload(backend.users[facts.operator_id])
        elif method == "GET" and path.endswith("/messages"):
            for message in answer:
                message.pop("member", None)
        return answer

    with ExitStack() as stack:
        for module, name, replacement in (
            (interactions, "_incoming_webhook", hook_in_thread),
            (interactions, "_incoming_webhook_body", lambda request: (dict(request.body()), True)),
            (serializers, "message_payload", with_application),
            (serializers, "channel_payload", with_age_restriction),
            (client, "_raise_for", raise_server_errors),
            (router, "dispatch", strictly),
        ):
            stack.enter_context(patch.object(module, name, replacement))
        yield facts


def _check(backend: Backend, method: str, path: str, params: Mapping[str, Any], body: Any) -> None:
    if method == "POST" and path.startswith("/webhooks/") and _REFUSED_NAME.search(body.get("username", "-")):
        raise BackendError(400, 50035, "Invalid Form Body")
    own = re.match(r"/channels/(\d+)/messages", path)
    channel = backend.channels.get(int(params.get("thread_id") or (own[1] if own else 0)))
    if method == "GET" or not (channel and channel.is_thread and channel.thread_metadata):
        return
    if channel.thread_metadata.locked:
        raise BackendError(403, 160005, "Thread is locked")
    if channel.thread_metadata.archived:
        if method != "POST":
            raise BackendError(400, 50083, "Thread is archived")
        backend.edit_channel(channel.id, {}, thread_metadata={"archived": False})
