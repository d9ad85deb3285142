"""Puts the question of `ask` to the models, in this process. The run's store keeps the answers."""

from collections.abc import Sequence
from pathlib import Path

from butfor.run.conflicts import missing_prices
from butfor.run.folder import RunFolder
from butfor.run.pipeline import (
    closing_all,
    deciding_routes,
    say_where_text_goes,
    stopping_if_unwritable,
    verdicts_on,
)
from butfor_services.dataset_producer.cases import Case
from butfor_services.graph_builder.what_if import WhatIf, passes_control, with_models
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.budget import Budget
from butfor_services.model_gateway.providers import connect_all
from butfor_shared.errors import BadInput, Stopped
from butfor_shared.instructions import blank_instructions
from butfor_shared.messages import Item, Method, Sweep, Verdict
from butfor_shared.messages.proposals import Story
from butfor_shared.methods import IRRELEVANT
from butfor_shared.settings import Settings


async def ask_models(answer: WhatIf, text: str, run: Path, settings: Settings) -> WhatIf:
    """Each model first gets a control question, and only those that pass it get the real one."""
    models = sorted(set(settings.model))
    callers = connect_all(models, settings)
    if problems := list(missing_prices(settings, callers)):
        raise BadInput(*problems)
    say_where_text_goes(callers)

    def item(cause: str, method: Method, panel: Sequence[str]) -> Item:
        sweep = Sweep(
            id="ask",
            methods=(method,),
            models=tuple(panel),
            samples=settings.samples,
            max_tokens=settings.max_tokens,
            system=settings.system,
        )
        a, b = f'"{cause}"', f'"{answer.outcome}"'
        story = Story(question=f"Did {a} cause {b}?", cause=a, outcome=b)
        case = Case(task="ask", text=blank_instructions(text), subject=story, slices={}, group="")
        return case.to_item(sweep, position=models.index(panel[0]))

    with RunFolder.open(run, alone=True) as folder:
        budget = Budget(settings.max_cost, folder.store.spent())
        gateways = [Gateway(caller, folder.store, budget) for caller in callers]
        async with closing_all(callers):
            controls = [item(IRRELEVANT, "potential-outcomes", [model]) for model in models]
            checked = await _decide(controls, gateways, folder)
            panel = sorted(verdict.models[0] for verdict in checked if passes_control(verdict))
            question = [item(answer.without, "actual-cause", panel)] if panel else []
            verdicts = await _decide(question, gateways, folder)
    return with_models(answer, verdicts[0] if verdicts else None, models, text)


async def _decide(items: list[Item], gateways: list[Gateway], folder: RunFolder) -> list[Verdict]:
    async with stopping_if_unwritable(folder.database):
        verdicts = await verdicts_on(items, deciding_routes(gateways))
    for verdict in verdicts:
        if verdict.status == "failed":
            raise Stopped(str(verdict.reason))
    return verdicts
