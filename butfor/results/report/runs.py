"""The runs that a report is about, and their verdicts side by side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from butfor.run.manifest import Manifest
from butfor_services.metrics.figures import ModelRow
from butfor_services.metrics.judges import variant_in
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.summary import COMPARED
from butfor_services.model_gateway.store import AnswerStore, Spending
from butfor_shared.database import open_database
from butfor_shared.messages import Verdict


class Run(NamedTuple):
    name: str
    manifest: Manifest
    verdicts: Callable[[], Iterator[Verdict]]
    store: AnswerStore | None
    """Without one, the report holds no passage, prompt or reply."""
    spending: Mapping[str, Spending]
    complete: bool


def as_variants(runs: Sequence[Run]) -> Iterator[Verdict]:
    """Each run becomes a variant, unless it is alone."""
    if len(runs) == 1:
        yield from runs[0].verdicts()
        return
    for run in runs:
        for verdict in run.verdicts():
            yield verdict.model_copy(update={"variant": variant_in(run.name, verdict.variant)})


def side_by_side(runs: Sequence[Run]) -> Iterator[Verdict]:
    """The same case, with the same label, becomes one item in all of the runs."""
    if len(runs) == 1:
        yield from runs[0].verdicts()
        return
    with closing(open_database("")) as database:
        merged = Ledger(database)
        for verdict in as_variants(runs):
            same = {
                "sweep": COMPARED,
                "item": f"{verdict.case}/{verdict.label}",
                "position": (0, 0),
            }
            merged.record(verdict.model_copy(update={**same, "id": verdict.id + verdict.variant}))
        yield from merged.verdicts(COMPARED)


def with_spending(models: list[ModelRow], runs: Sequence[Run]) -> list[ModelRow]:
    rows = {row.model: row for row in models}
    for run in runs:
        for model, (calls, tokens, cost) in run.spending.items():
            row = rows.get(model, ModelRow(model=model))
            before = row.cost if row.calls else 0.0
            total = None if cost is None or before is None else before + cost
            spent = {"calls": row.calls + calls, "tokens": row.tokens + tokens, "cost": total}
            rows[model] = row.model_copy(update=spent)
    return list(rows.values())
