"""Lets one call fill the provider's cache with a passage before the rest go."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from butfor_shared.messages import Wording

REMEMBERED = 4096


class Warmer:
    def __init__(self, caches_from: int | None) -> None:
        self._caches_from = caches_from
        self._warm: OrderedDict[int, None] = OrderedDict()
        self._warming: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, wording: Wording) -> AsyncIterator[Callable[[], None]]:
        """Gives a function to call on success. If the first call fails, the next one warms."""
        passage = hash(wording.passage)
        cached = self._caches_from is not None and len(wording.passage) >= self._caches_from
        if cached and passage not in self._warm:
            async with self._warming.setdefault(passage, asyncio.Lock()):
                if passage not in self._warm:
                    yield lambda: self._remember(passage)
                    return
        yield lambda: None

    def _remember(self, passage: int) -> None:
        self._warm[passage] = None
        if len(self._warm) > REMEMBERED:
            self._warm.popitem(last=False)
