"""/healthz, /readyz and /metrics."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Self

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from butfor_shared.errors import BadInput


class Probes:
    def __init__(self) -> None:
        self.is_alive: Callable[[], bool] = lambda: True
        self.is_ready: Callable[[], bool] = lambda: False
        self.port = 0

    @classmethod
    @asynccontextmanager
    async def serving(cls, host: str, port: int) -> AsyncIterator[Self]:
        probes, app = cls(), web.Application()
        app.router.add_get("/healthz", probes._health)
        app.router.add_get("/readyz", probes._readiness)
        app.router.add_get("/metrics", probes._metrics)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                remedy = "choose another, or --port 0 for any that is free"
                raise BadInput(f"--host {host} --port {port}: {error.strerror}; {remedy}") from None
            probes.port = runner.addresses[0][1]
            yield probes
        finally:
            await runner.cleanup()

    async def _health(self, _: web.Request) -> web.Response:
        return _answer(self.is_alive())

    async def _readiness(self, _: web.Request) -> web.Response:
        return _answer(self.is_ready() and self.is_alive())

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})


def _answer(is_well: bool) -> web.Response:
    return web.Response(text="ok\n") if is_well else web.Response(status=503, text="not ok\n")
