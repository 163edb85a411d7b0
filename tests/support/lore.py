"""Lorebooks to test with."""

import json

from bot.domain.lore import Scope
from bot.scenes.lore.keeping import Keeper

from .scene import GM


def entry(content, *keys, **fields):
    """As World Info writes it."""
    return {"key": list(keys), "content": content, **fields}


def world(*entries, **settings):
    return {"entries": {str(uid): each for uid, each in enumerate(entries)}, **settings}


def saved(book):
    return json.dumps(book).encode()


async def attach(scene, content, *, to=Scope.SALON, character=None, filename="Harbour.json", **options):
    salon = await scene.salon()
    keeper = Keeper(scene.house, GM, salon.server, salon)
    bearer = character and await scene.character(character)
    data = content.encode() if isinstance(content, str) else saved(content)
    return await keeper.attach(Scope.CHARACTER if bearer else to, bearer, filename, data, **options)
