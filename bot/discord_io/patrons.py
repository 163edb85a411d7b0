"""Whose servers the bot serves. Anyone who has its invite link could otherwise spend the operator's money."""

import time
from collections.abc import Collection

import discord

from bot.domain.errors import NotAllowed
from bot.scenes.delivery import Undeliverable

from .channels import obstacles

RECHECK_AFTER = {True: 3600, False: 60}


class Patrons:
    def __init__(self, client: discord.Client, server_ids: Collection[int]) -> None:
        self._client, self._server_ids = client, server_ids
        self._verdicts: dict[int, tuple[bool, float]] = {}

    @property
    def operator_ids(self) -> set[int]:
        application = self._client.application
        if application is None:
            return set()
        if application.team is None:
            return {application.owner.id}
        accepted = discord.TeamMembershipState.accepted
        return {member.id for member in application.team.members if member.membership_state == accepted}

    async def serves(self, guild: discord.Guild) -> bool:
        """In an outage the last verdict stands. Raises Undeliverable if there has been none."""
        if self._server_ids:
            return guild.id in self._server_ids
        served, until = self._verdicts.get(guild.id, (False, 0))
        if time.monotonic() >= until:
            try:
                with obstacles():
                    served = await self._has_operator(guild)
            except Undeliverable:
                if guild.id not in self._verdicts:
                    raise
                return served
            self._verdicts[guild.id] = served, time.monotonic() + RECHECK_AFTER[served]
        return served

    async def check(self, guild: discord.Guild) -> None:
        if not await self.serves(guild):
            raise NotAllowed(
                "This bot serves only the servers that its operator belongs to, or has listed in `SOIREE_SERVERS`."
            )

    async def _has_operator(self, guild: discord.Guild) -> bool:
        if guild.owner_id in self.operator_ids:
            return True
        for account_id in self.operator_ids:
            try:
                await guild.fetch_member(account_id)
            except (discord.NotFound, discord.Forbidden):
                continue
            return True
        return False
