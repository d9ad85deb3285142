"""Puts the question of `ask` to the models, in this process. The run's store keeps the answers."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from butfor.run.folder import RunFolder
from butfor_services import prompt_renderer, sampler
from butfor_services.dataset_producer.cases import Case
from butfor_services.decision_aggregator import Aggregator
from butfor_services.graph_builder.what_if import WhatIf, passes_control, with_models
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.budget import Budget
from butfor_services.model_gateway.providers import connect_all
from butfor_shared import topics
from butfor_shared.errors import Stopped
from butfor_shared.instructions import blank_instructions
from butfor_shared.messages import Item, Message, Method, Sweep, Verdict
from butfor_shared.messages.proposals import Story
from butfor_shared.methods import IRRELEVANT
from butfor_shared.runtime import Step
from butfor_shared.runtime.in_process import InProcess
from butfor_shared.settings import Settings

log = logging.getLogger("butfor")


async def ask_models(answer: WhatIf, text: str, run: Path, settings: Settings) -> WhatIf:
    """Each model first gets a control question, and only those that pass it get the real one."""
    models = sorted(set(settings.model))
    callers = connect_all(models, settings)
    hosts = sorted({caller.adapter.host for caller in callers if caller.adapter.host})
    log.info("Text is sent to: %s", ", ".join(hosts) or "nowhere; it stays in this process")

    def item(cause: str, method: Method, panel: Sequence[str]) -> Item:
        sweep = Sweep(
            id="ask",
            methods=(method,),
            models=tuple(panel),
            samples=settings.samples,
            max_tokens=settings.max_tokens,
        )
        a, b = f'"{cause}"', f'"{answer.outcome}"'
        story = Story(question=f"Did {a} cause {b}?", cause=a, outcome=b)
        case = Case(task="ask", text=blank_instructions(text), subject=story, slices={}, group="")
        return case.to_item(sweep, position=models.index(panel[0]))

    with RunFolder.open(run, alone=True) as folder:
        budget = Budget(settings.max_cost)
        gateways = [Gateway(caller, folder.store, budget) for caller in callers]
        try:
            controls = [item(IRRELEVANT, "potential-outcomes", [model]) for model in models]
            checked = await _decide(controls, gateways, folder)
            panel = sorted(verdict.models[0] for verdict in checked if passes_control(verdict))
            question = [item(answer.without, "actual-cause", panel)] if panel else []
            verdicts = await _decide(question, gateways, folder)
        finally:
            for caller in callers:
                await caller.adapter.close()
    return with_models(answer, verdicts[0] if verdicts else None, models, text)


async def _decide(items: list[Item], gateways: list[Gateway], folder: RunFolder) -> list[Verdict]:
    verdicts: list[Verdict] = []

    def keep(verdict: Verdict) -> list[Message]:
        verdicts.append(verdict)
        return []

    routes = [
        *prompt_renderer.routes(),
        *sampler.routes("factual"),
        *sampler.routes("counterfactual"),
        *(route for gateway in gateways for route in gateway.routes()),
        *Aggregator().routes(),
        Step(topics.VERDICTS, keep),
    ]
    async with asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(folder.database.watch())
        await InProcess(routes, most_open=32).run(items)
        watching.cancel()
    for verdict in verdicts:
        if verdict.status == "failed":
            raise Stopped(str(verdict.reason))
    return verdicts
