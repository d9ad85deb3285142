"""What each service needs in order to run on Kafka."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from prometheus_client import REGISTRY

from butfor.run.files import make_private
from butfor.run.plan import make_sweep, name_sweep, with_defaults
from butfor.serving.lag import watch_lag
from butfor.serving.published import read_published
from butfor_services import metrics, prompt_renderer, sampler
from butfor_services.decision_aggregator import Aggregator
from butfor_services.graph_builder import GraphBuilder
from butfor_services.graph_builder.categories import Categoriser
from butfor_services.metrics.activity import Activity
from butfor_services.metrics.assessor import Assessor
from butfor_services.metrics.exporter import Exporter
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.readings import read_figures, read_progress
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.providers import connect_all
from butfor_services.model_gateway.serving import Cancellations, ServedGateway
from butfor_services.pair_finder import PairFinder
from butfor_services.pair_finder.scoring import load_models, needs_encoder, weights_digest
from butfor_shared import topics
from butfor_shared.database import open_database
from butfor_shared.errors import BadInput
from butfor_shared.faults.kinds import load_tuned_embedder
from butfor_shared.faults.profiles import profiles_of
from butfor_shared.faults.wordings import has_stated_cause
from butfor_shared.messages import Arm, Graph, Message
from butfor_shared.runtime import Route, Step
from butfor_shared.runtime.allowances import Allowances
from butfor_shared.runtime.kafka import KafkaTransport
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import all_topics
from butfor_shared.runtime.kafka.cluster import ensure_topics
from butfor_shared.runtime.kafka.follower import Bookmarks, Follower
from butfor_shared.runtime.kafka.handling import TRY_AGAIN_AFTER_SECONDS
from butfor_shared.runtime.kafka.throttle import Throttle
from butfor_shared.settings import Settings

log = logging.getLogger("butfor")


@dataclass
class Host:
    """The process that services run in."""

    name: str
    settings: Settings
    bus: Bus
    transport: KafkaTransport
    stack: AsyncExitStack
    chores: list[Callable[[], Coroutine[Any, Any, None]]] = field(default_factory=list)

    async def add(self, routes: Iterable[Route], models: tuple[str, ...] = ()) -> None:
        await ensure_topics(self.bus, all_topics(models))
        for route in routes:
            self.transport.add(route)

    async def follow(self, routes: Iterable[Route]) -> Follower:
        await self.add([])
        follower = await self.stack.enter_async_context(Follower.open(self.bus, routes))
        self.chores.append(follower.run)
        return follower


async def pair_finder(host: Host) -> None:
    sweep = name_sweep(make_sweep(with_defaults(host.settings)), weights_digest())
    sweep = sweep.model_copy(update={"id": f"stream-{sweep.id[:8]}"})
    if _is_keyless(host.settings):
        await _load_first(partial(load_models, for_reports=True, for_given_events=False))
    await host.add([], sweep.models)
    for job in PairFinder(sweep).routes():
        host.transport.add(job, reader=read_published if job.topic == topics.DOCUMENTS else None)


def _is_keyless(settings: Settings) -> bool:
    """Otherwise a service may never need its model, and loads it when it first does."""
    return needs_encoder(with_defaults(settings).method, has_events=True)


async def _load_first(load: Callable[[], object]) -> None:
    """Until this returns, the replica is unready and in no group, so it takes no work."""
    while True:
        try:
            await asyncio.to_thread(load)
            return
        except BadInput as error:
            log.error("this replica is not ready: %s", error)
            await asyncio.sleep(TRY_AGAIN_AFTER_SECONDS)


async def renderer(host: Host) -> None:
    await host.add([])
    throttle = Throttle(host.bus)
    host.chores.append(throttle.run)
    for route in prompt_renderer.routes():
        host.transport.add(route, throttle)
        host.transport.add(replace(route, topic="waiting.*"), throttle)


async def arm_sampler(arm: Arm, host: Host) -> None:
    await host.add(sampler.routes(arm))


async def gateway(host: Host) -> None:
    settings = host.settings
    models = settings.model or tuple(settings.models)
    if not models and host.name != "all":
        raise BadInput("name the models to serve with --model")
    if settings.max_cost is not None:
        raise BadInput("max_cost belongs to a sweep's command; for a gateway, set max_daily_cost")
    callers, cancellations = connect_all(sorted(set(models)), settings), Cancellations()
    listeners = [cancellations.note]

    def tell_all(state: Message) -> list[Message]:
        for note in listeners:
            note(state)
        return []

    control = await host.follow([Step(topics.CONTROL, tell_all)])
    for caller in callers:
        host.stack.push_async_callback(caller.adapter.close)
        allowances = _allowances(host, caller, control)
        listeners.append(allowances.note)
        served = ServedGateway(caller, cancellations, allowances, host.bus.publish)
        await host.add(served.routes(), (caller.model,))
        await served.announce()
        log.info("%s sends text to %s", caller.model, caller.adapter.host or "no other host")
    await control.catch_up()


def _allowances(host: Host, caller: Caller, control: Follower) -> Allowances:
    ceiling = host.settings.max_daily_cost
    if ceiling is not None and not (caller.tariff.price() or caller.adapter.reports_cost):
        raise BadInput(f'max_daily_cost needs a price, under [models."{caller.model}"]')
    allowances = Allowances(caller.model, ceiling, host.bus.publish, control.catch_up)
    host.chores.append(allowances.run)
    host.stack.push_async_callback(allowances.close)
    return allowances


async def aggregator(host: Host) -> None:
    await host.add(Aggregator().routes())


async def graph_builder(host: Host) -> None:
    categoriser = cache(partial(Categoriser, host.settings.categories, profiles_of))

    def categorise(graph: Graph, text: str) -> Graph:
        return categoriser().sort(graph, text) if has_stated_cause(graph) else graph

    if _is_keyless(host.settings):
        await _load_first(load_tuned_embedder)
        await _load_first(categoriser)
    await host.add(GraphBuilder(categorise).routes())


async def ledger_keeper(host: Host) -> None:
    """Its place in the topics is kept in the ledger, so a lost ledger is rebuilt from them."""
    make_private(host.settings.ledger)
    database = host.stack.enter_context(closing(open_database(host.settings.ledger)))
    follower = await host.follow(metrics.routes(Ledger(database)))
    follower.bookmarks, follower.sends_dead_letters = Bookmarks(database, "metrics"), True
    await follower.seek(follower.bookmarks.load())
    activity = Activity(database)
    follower.on_handled = activity.note
    # Apart, so that progress never waits for a large sweep's figures.
    for read in (read_progress, read_figures):
        exporter = Exporter(host.settings.ledger, activity, read)
        REGISTRY.register(exporter)
        host.stack.callback(REGISTRY.unregister, exporter)
        host.chores.append(exporter.run)
    host.chores.append(Assessor(host.settings.ledger, activity, host.bus.publish).run)
    host.chores += [partial(watch_lag, host.bus), partial(_forget_old, activity, host.settings)]


async def _forget_old(activity: Activity, settings: Settings) -> None:
    while True:
        await asyncio.sleep(3600)
        await activity.forget(quiet_for=3600 * settings.kafka_retention_hours)


SERVICES: dict[str, Callable[[Host], Awaitable[None]]] = {
    "model-gateway": gateway,
    "pair-finder": pair_finder,
    "prompt-renderer": renderer,
    "factual-sampler": partial(arm_sampler, "factual"),
    "counterfactual-sampler": partial(arm_sampler, "counterfactual"),
    "decision-aggregator": aggregator,
    "graph-builder": graph_builder,
    "metrics": ledger_keeper,
}
