"""What a Salon with no players needs of whoever runs it."""

from typing import Protocol

from bot.domain.salon import Salon
from bot.domain.spending import Budget


class Director(Protocol):
    async def step(self, salon: Salon) -> bool:
        """Take one turn if one is due. Gives whether there may be more to do."""

    def budgets(self, salon: Salon, purpose: str) -> tuple[Budget, ...]:
        """What a call is charged to, besides the daily caps."""
