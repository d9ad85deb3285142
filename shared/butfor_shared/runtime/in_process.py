"""The default transport: every service in one event loop, passing objects."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterable

from butfor_shared.messages import Message
from butfor_shared.runtime import Job, Join, Route

FEED_AT_ONCE = 64


class InProcess:
    """Messages are handled in the order in which they were sent. An error ends the run."""

    def __init__(self, routes: Iterable[Route], most_open: int) -> None:
        self._routes: dict[str, list[Route]] = defaultdict(list)
        for route in routes:
            self._routes[route.topic].append(route)
        self._joiners = [r.joiner for rs in self._routes.values() for r in rs if type(r) is Join]
        self._most_open = most_open
        self._room = asyncio.Event()
        self._jobs = asyncio.TaskGroup()
        self._fed = 0

    async def run(self, source: Iterable[Message]) -> None:
        """Returns when all the work that `source` starts is done. It is read as room allows."""
        async with self._jobs:
            for message in source:
                await self._feed(message)

    async def _feed(self, message: Message) -> None:
        match self._routes[message.topic]:
            case [Job() as job]:
                # One document can give thousands of items, so they too wait for room.
                for output in await job.handle(message):
                    await self._feed(output)
            case _:
                await self._wait_for_room()
                self._deliver([message])

    async def _wait_for_room(self) -> None:
        self._fed += 1
        if self._fed % FEED_AT_ONCE == 0:
            await asyncio.sleep(0)
        while sum(map(len, self._joiners)) >= self._most_open:
            self._room.clear()
            await self._room.wait()

    def _deliver(self, messages: Iterable[Message]) -> None:
        queue = deque(messages)
        while queue:
            message = queue.popleft()
            for route in self._routes[message.topic]:
                if isinstance(route, Job):
                    self._jobs.create_task(self._work(route, message))
                else:
                    queue.extend(route.handle(message))

    async def _work(self, job: Job, message: Message) -> None:
        self._deliver(await job.handle(message))
        self._room.set()
