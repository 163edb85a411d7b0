"""Where simcord differs from Discord in a way that Soirée would notice. It touches simcord's private names."""

import dataclasses
import re
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import discord
from simcord.backend import serializers
from simcord.backend.errors import BackendError
from simcord.http import client, router
from simcord.http.routes import interactions

_REFUSED_NAME = re.compile(r"clyde|discord|```|^(everyone|here)$|^.{81}|^$", re.IGNORECASE)


@dataclasses.dataclass
class Facts:
    """What simcord has no place for."""

    operator_id: int = 0
    age_restricted: set[int] = dataclasses.field(default_factory=set)


@contextmanager
def like_discord():
    facts = Facts()
    find_hook, dispatch, raise_for = interactions._incoming_webhook, router.dispatch, client._raise_for
    message_payload, channel_payload = serializers.message_payload, serializers.channel_payload

    def hook_in_thread(request):
        hook = find_hook(request)
        return dataclasses.replace(hook, channel_id=int(request.params.get("thread_id", hook.channel_id)))

    def with_application(backend, message, **options):
        payload = message_payload(backend, message, **options)
        if (hook := backend.webhooks.get(message.webhook_id)) and hook.creator_id == backend.bot_user.id:
            payload["application_id"] = str(backend.application_id)
        return payload

    def with_age_restriction(backend, channel):
        return channel_payload(backend, channel) | {"nsfw": channel.id in facts.age_restricted}

    def raise_server_errors(error):
        if error.status >= 500:
            raise discord.DiscordServerError(client._FakeResponse(error.status), error.to_json())
        raise_for(error)

    def strictly(backend, method, path, **request):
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


def _check(backend, method, path, params, body):
    if method == "POST" and path.startswith("/webhooks/") and _REFUSED_NAME.search(body.get("username", "-")):
        raise BackendError(400, 50035, "Invalid Form Body")
    own = re.match(r"/channels/(\d+)/messages", path)
    channel = backend.channels.get(int(params.get("thread_id") or (own[1] if own else 0)))
    if method == "GET" or not (channel and channel.is_thread):
        return
    if channel.thread_metadata.locked:
        raise BackendError(403, 160005, "Thread is locked")
    if channel.thread_metadata.archived:
        if method != "POST":
            raise BackendError(400, 50083, "Thread is archived")
        backend.edit_channel(channel.id, {}, thread_metadata={"archived": False})
