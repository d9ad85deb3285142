"""The default transport: every service in one event loop, passing objects."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Iterable

from butfor_shared.messages import Message
from butfor_shared.runtime import Job, Join, Joiner, Route

FIRST_BATCH, LARGEST_BATCH, LINGER_SECONDS = 4, 256, 0.05
"""Messages pass each stage together, which keeps that stage's code in the processor's cache."""
HEAD_START_SECONDS = 0.01


class InProcess:
    """Messages are handled in the order in which they were sent. An error ends the run.

    A job starts on each message at once, so that a slow model's requests keep their place in the
    line for --max-cost. It is `most_open` that bounds the work.
    """

    def __init__(self, routes: Iterable[Route], most_open: int) -> None:
        self._routes: dict[str, list[Route]] = defaultdict(list)
        self._joiners: list[Joiner] = []
        for route in routes:
            self._routes[route.topic].append(route)
            if isinstance(route, Join) and route.limits_input:
                self._joiners.append(route.joiner)
        self._most_open = most_open
        self._batch = FIRST_BATCH
        self._full_batch = max(FIRST_BATCH, min(LARGEST_BATCH, most_open // 4))
        self._waiting: list[Message] = []
        self._delivered = asyncio.Event()
        self._tasks = asyncio.TaskGroup()
        self._lingering = False
        self._running = Counter[str]()
        """Jobs, by topic. When a topic's last one ends, nothing is gained by lingering."""

    async def run(self, source: Iterable[Message]) -> None:
        """Returns when all the work that `source` starts is done. It is read as room allows."""
        async with self._tasks:
            await self._feed(source)
            self._deliver()

    async def _feed(self, messages: Iterable[Message]) -> None:
        """One document can give thousands of items, so a job's outputs too wait for room."""
        started: deque[asyncio.Task[Iterable[Message]]] = deque()
        for message in messages:
            routes = self._routes[message.topic]
            if routes and isinstance(job := routes[0], Job):
                started.append(self._tasks.create_task(job.handle(message)))
                if len(started) >= job.at_once:
                    await self._feed(await started.popleft())
            elif self._send([message]) or self._is_full():
                await self._wait_for_room()
        while started:
            await self._feed(await started.popleft())

    def _is_full(self) -> bool:
        """Whether another batch could open too many items."""
        return sum(map(len, self._joiners)) > max(0, self._most_open - self._batch)

    async def _wait_for_room(self) -> None:
        # Batches start small, and the first call is given time to leave before more is made ready.
        await asyncio.sleep(HEAD_START_SECONDS if self._batch < self._full_batch else 0)
        self._batch = min(8 * self._batch, self._full_batch)
        while self._is_full():
            self._delivered.clear()
            await self._delivered.wait()

    def _send(self, messages: Iterable[Message]) -> bool:
        """Whether they filled a batch, and so have been delivered."""
        self._waiting += messages
        if len(self._waiting) >= self._batch:
            self._deliver()
            return True
        if not self._lingering:
            self._lingering = True
            self._tasks.create_task(self._deliver_later())
        return False

    async def _deliver_later(self) -> None:
        await asyncio.sleep(LINGER_SECONDS)
        self._lingering = False
        self._deliver()

    def _deliver(self) -> None:
        queue, self._waiting = self._waiting, []
        for message in queue:  # It grows as steps add their outputs.
            for route in self._routes[message.topic]:
                if isinstance(route, Job):
                    self._running[route.topic] += 1
                    self._tasks.create_task(self._work(route, message))
                else:
                    queue += route.handle(message)
        self._delivered.set()

    async def _work(self, job: Job, message: Message) -> None:
        self._send(await job.handle(message))
        self._running[job.topic] -= 1
        if not self._running[job.topic]:
            self._deliver()
