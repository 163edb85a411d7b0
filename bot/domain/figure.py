"""A character as it is dressed in one Salon."""

from datetime import datetime
from typing import NamedTuple

from .character import Sheet
from .closet import Attire, Closet
from .wardrobe import Dressing


class Figure(NamedTuple):
    character_id: int
    sheet: Sheet
    closet: Closet
    dressing: Dressing

    @property
    def attire(self) -> Attire:
        return self.closet.attire(self.dressing.worn)

    def is_choosing(self, now: datetime) -> bool:
        return self.dressing.choosing_until is not None and now < self.dressing.choosing_until
