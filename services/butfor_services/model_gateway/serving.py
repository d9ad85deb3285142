"""A gateway as a lasting service: it heeds cancellations, and waits for a stopped model."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from butfor_services.model_gateway import Gateway, reply_to
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.store import RecentAnswers
from butfor_shared import topics
from butfor_shared.messages import GatewayState, Message, Reply, Request, SweepState
from butfor_shared.runtime import Job, Route

log = logging.getLogger("butfor")

TRY_AGAIN_AFTER = 15.0


class Cancellations:
    def __init__(self) -> None:
        self._attempts: dict[str, int] = {}

    def note(self, state: Message) -> list[Message]:
        if isinstance(state, SweepState) and state.stage == "cancelled":
            self._attempts[state.sweep] = state.attempt
        return []

    def cover(self, request: Request) -> bool:
        return request.ask.attempt <= self._attempts.get(request.ask.sweep, -1)


class ServedGateway:
    """Failing a stopped model's requests would lose work that nobody may be there to resend."""

    def __init__(
        self,
        caller: Caller,
        cancellations: Cancellations,
        publish: Callable[[list[Message]], Awaitable[None]],
    ) -> None:
        self._caller, self._cancellations, self._publish = caller, cancellations, publish
        self._gateway = Gateway(caller, RecentAnswers())
        self._pausing = asyncio.Lock()

    def routes(self) -> list[Route]:
        topic = topics.requests(self._caller.model)
        return [Job(topic, self.answer, 2 * self._caller.concurrency, self._take_share)]

    async def answer(self, request: Request) -> list[Reply]:
        while not self._cancellations.cover(request):
            replies = await self._gateway.answer(request)
            if not (replies[0].error and self._caller.stopped):
                return replies
            await self._pause()
        return [reply_to(request, self._gateway.name(request), error="the sweep was cancelled")]

    async def announce(self) -> None:
        caller = self._caller
        state = GatewayState(
            model=caller.model,
            identity=caller.identity,
            host=caller.adapter.host,
            problem=caller.stopped,
        )
        await self._publish([state])

    async def _pause(self) -> None:
        async with self._pausing:
            if self._caller.stopped:
                log.error("%s is paused: %s", self._caller.model, self._caller.stopped)
                await self.announce()
                await asyncio.sleep(TRY_AGAIN_AFTER)
                self._caller.restart()

    def _take_share(self, share: float) -> None:
        self._caller.pacer.share = share or 1.0
