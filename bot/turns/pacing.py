"""How often one player may set the cast talking."""

from collections import OrderedDict, deque
from datetime import datetime, timedelta

MINUTE = timedelta(minutes=1)


class RateLimit:
    def __init__(self, most: int, within: timedelta = MINUTE) -> None:
        self.most, self._within = most, within
        self._rounds: OrderedDict[tuple[int, int], deque[datetime]] = OrderedDict()
        """By server and account, the longest idle first."""

    def claim(self, server_id: int, account_id: int, now: datetime) -> float:
        """Count a round and give 0, or give the seconds until this player may have one."""
        if not self.most:
            return 0
        while self._rounds and next(iter(self._rounds.values()))[-1] + self._within <= now:
            self._rounds.popitem(last=False)
        rounds = self._rounds.setdefault((server_id, account_id), deque(maxlen=self.most))
        if len(rounds) == self.most and now < rounds[0] + self._within:
            return (rounds[0] + self._within - now).total_seconds()
        rounds.append(now)
        self._rounds.move_to_end((server_id, account_id))
        return 0
