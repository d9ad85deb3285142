"""Locks by key, which cost next to nothing while nobody has to wait."""

import asyncio
from collections.abc import Hashable


class Turns:
    def __init__(self) -> None:
        self._waiting: dict[Hashable, list[asyncio.Future[None]]] = {}

    async def take(self, key: Hashable) -> None:
        while key in self._waiting:
            self._waiting[key].append(left := asyncio.get_running_loop().create_future())
            await left
        self._waiting[key] = []

    def leave(self, key: Hashable) -> None:
        for left in self._waiting.pop(key):
            if not left.cancelled():
                left.set_result(None)
