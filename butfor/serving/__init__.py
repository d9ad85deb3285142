"""butfor serve: runs services against Kafka until told to stop."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack

from butfor.serving.probes import Probes
from butfor.serving.services import SERVICES, Host
from butfor_shared.errors import BadInput
from butfor_shared.runtime.kafka import KafkaTransport
from butfor_shared.runtime.kafka.bus import connect
from butfor_shared.settings import Settings

log = logging.getLogger("butfor")


async def serve(name: str, settings: Settings) -> None:
    """Drains on SIGTERM or SIGINT. An unexpected error is raised, so that the process restarts."""
    if name not in {*SERVICES, "all"}:
        raise BadInput(f"unknown service {name!r}; choose from {', '.join(SERVICES)} or all")
    stopping = asyncio.Event()
    for stop in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
    async with AsyncExitStack() as stack:
        probes = await stack.enter_async_context(Probes.serving(settings.host, settings.port))
        bus = await stack.enter_async_context(connect(settings))
        host = Host(name, settings, bus, KafkaTransport(bus), stack)
        log.info("%s is starting, with probes on port %d", name, probes.port)
        if not await _start(host, stopping):
            return
        probes.is_alive = lambda: host.transport.is_alive
        async with asyncio.TaskGroup() as tasks:
            chores = [tasks.create_task(chore()) for chore in host.chores]
            async with host.transport.running():
                probes.is_ready = lambda: host.transport.is_able and not stopping.is_set()
                log.info("%s is ready; probes are on port %d", name, probes.port)
                await stopping.wait()
                log.info("%s is draining", name)
            for chore in chores:
                chore.cancel()


async def _start(host: Host, stopping: asyncio.Event) -> bool:
    """False if it is told to stop first, as while a pair-finder waits for its encoder."""

    async def start_each() -> None:
        for name in SERVICES if host.name == "all" else [host.name]:
            await SERVICES[name](host)

    starting, stopped = asyncio.create_task(start_each()), asyncio.create_task(stopping.wait())
    await asyncio.wait([starting, stopped], return_when=asyncio.FIRST_COMPLETED)
    stopped.cancel()
    if starting.done():
        starting.result()
        return True
    starting.cancel()
    await asyncio.wait([starting])
    return False
