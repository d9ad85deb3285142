"""What the command knows of a cluster: its sweeps, its gateways and who is running."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Self

from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import GatewayState, Message, SweepState
from butfor_shared.runtime import Step
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.follower import Follower


class Control:
    def __init__(self, bus: Bus) -> None:
        self.sweeps: dict[str, SweepState] = {}
        self._gateways: dict[str, GatewayState] = {}
        self._problems: dict[str, str | None] = {}
        self._bus = bus

    @classmethod
    @asynccontextmanager
    async def open(cls, bus: Bus) -> AsyncIterator[Self]:
        """It keeps itself up to date while it is open."""
        if topics.CONTROL not in await cluster.partitions(bus):
            raise BadInput(
                f"no gateway or other service has run here with the prefix {bus.name('')!r}; "
                "start them with `butfor serve all --model MODEL`"
            )
        control = cls(bus)
        async with Follower.open(bus, [Step(topics.CONTROL, control._note)]) as follower:
            await follower.catch_up()
            # An old problem may be over. One that isn't is announced again within seconds.
            control._problems.clear()
            following = asyncio.create_task(follower.run())
            try:
                yield control
            finally:
                following.cancel()

    async def require_services(self, models: Sequence[str]) -> list[GatewayState]:
        absent = [m for m in models if m not in self._gateways or not await self._serves(m)]
        if absent:
            raise BadInput(*map(_no_gateway, absent))
        return [self._gateways[model] for model in models]

    def problems(self, models: Sequence[str]) -> list[str]:
        return [
            f"{model}: {self._problems[model]}" for model in models if self._problems.get(model)
        ]

    def is_cancelled(self, sweep: str, attempt: int) -> bool:
        state = self.sweeps.get(sweep)
        return state is not None and state.stage == "cancelled" and state.attempt >= attempt

    async def cancel(self, name: str) -> str:
        """`name` is a sweep's id, or enough of its start to tell it from the others."""
        found = [state for sweep, state in self.sweeps.items() if sweep.startswith(name)]
        if len(found) != 1:
            raise BadInput(f"{len(found)} sweeps start with {name!r}; see `butfor kafka sweeps`")
        await self._bus.publish([found[0].model_copy(update={"stage": "cancelled"})])
        return found[0].sweep

    async def _serves(self, model: str) -> bool:
        return await cluster.is_served(self._bus, topics.requests(model))

    def _note(self, state: Message) -> list[Message]:
        if isinstance(state, GatewayState):
            self._gateways[state.model], self._problems[state.model] = state, state.problem
        elif isinstance(state, SweepState) and not self.is_cancelled(state.sweep, state.attempt):
            self.sweeps[state.sweep] = state
        return []


def _no_gateway(model: str) -> str:
    return f"no gateway serves {model}; start one with `butfor serve model-gateway --model {model}`"
