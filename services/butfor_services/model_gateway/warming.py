"""Lets one call fill the provider's cache with a passage before the rest go."""

from collections import OrderedDict

from butfor_services.model_gateway.turns import Turns

REMEMBERED = 4096


class Warmer:
    def __init__(self, caches_from: int | None) -> None:
        self._caches_from = caches_from
        self._warm: OrderedDict[int, None] = OrderedDict()
        self._turns = Turns()

    async def goes_first(self, passage: str) -> bool:
        """Waits for a call that is warming the passage. If True, call `finish` afterwards."""
        if self._caches_from is None or len(passage) < self._caches_from:
            return False
        key = hash(passage)
        await self._turns.take(key)
        if key in self._warm:
            self._turns.leave(key)
        return key not in self._warm

    def finish(self, passage: str, *, succeeded: bool) -> None:
        """If the first call fails, the next one warms."""
        if succeeded:
            self._warm[hash(passage)] = None
            if len(self._warm) > REMEMBERED:
                self._warm.popitem(last=False)
        self._turns.leave(hash(passage))
