"""What a Salon with no players needs of whoever runs it."""

from typing import Protocol

from bot.domain.salon import Salon, State
from bot.domain.spending import Budget
from bot.storage.database import Transaction


class Director(Protocol):
    async def step(self, salon: Salon) -> bool:
        """Take one turn if one is due. Gives whether there may be more to do."""

    def budgets(self, salon: Salon, purpose: str) -> tuple[Budget, ...]:
        """What a call is charged to, besides the daily caps."""

    async def change_state(self, tx: Transaction, salon: Salon, state: State) -> None:
        """Someone is pausing, resuming or closing the Salon, in this transaction."""

    def show(self, salon_id: int) -> None:
        """Bring its status card up to date, in the background."""
