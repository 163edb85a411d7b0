"""The simulated Discord server: one channel to play in, a game master and a player."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import discord
import simcord

from bot.discord_io.client import Soiree
from bot.scenes.house import House

from .live import LiveEnv
from .shim import like_discord


@dataclass(frozen=True)
class DemoServer:
    env: simcord.Env
    client: Soiree
    salon: simcord.ChannelHandle
    backstage: simcord.ChannelHandle
    """Never shown. The messages that hold the portraits go here."""
    gm: simcord.MemberActor
    player: simcord.MemberActor


@asynccontextmanager
async def demo_server(house: House) -> AsyncIterator[DemoServer]:
    with like_discord() as facts:
        client = Soiree(house, shard_count=1)
        env = LiveEnv(client)
        env.backend.bot_user.name = "Soirée"
        owner = env.create_user("GM")
        facts.operator_id = owner.id
        await env.start()
        try:
            await client.wait_until_ready()
            guild = env.create_guild("Soirée demo")
            gm_role = guild.create_role("Game masters", permissions=discord.Permissions(manage_guild=True))
            yield DemoServer(
                env,
                client,
                salon=guild.create_text_channel("salon", topic="A demo of Soirée, on your own machine"),
                backstage=guild.create_text_channel("portraits"),
                gm=guild.add_member(owner, roles=[gm_role]),
                player=guild.add_member(env.create_user("Player")),
            )
        finally:
            await house.workers.stop()
            await env.shutdown()
