"""What a run gives back, and the files that it leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from butfor.derived import derive
from butfor.run_folder import METRICS, VERDICTS, RunFolder
from butfor_services.metrics.figures import Metrics, ModelRow
from butfor_services.metrics.summary import summarise
from butfor_shared.messages import Verdict


@dataclass(frozen=True)
class Result:
    folder: Path
    metrics: Metrics

    @property
    def complete(self) -> bool:
        """If not, `metrics.failures` says why, and the same call resumes the run."""
        return self.metrics.complete

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return list(self.iter_verdicts())

    def iter_verdicts(self) -> Iterator[Verdict]:
        """The verdicts one at a time, for runs too large to hold."""
        with RunFolder.open(self.folder) as folder:
            yield from folder.ledger.verdicts(self.metrics.sweep)


def write_results(folder: RunFolder) -> Result:
    folder.database.commit()
    folder.write(VERDICTS, folder.ledger.lines(folder.manifest.sweep.id))
    metrics = measure(folder)
    folder.write(METRICS, [metrics.model_dump_json(indent=2)])
    return Result(folder.path, metrics)


def measure(folder: RunFolder) -> Metrics:
    sweep, ledger = folder.manifest.sweep, folder.ledger
    metrics = summarise(
        sweep.id,
        ledger.verdicts(sweep.id),
        complete=ledger.progress(sweep.id).is_complete,
        derive=lambda verdict: derive(verdict, sweep),
    )
    rows = {row.model: row for row in metrics.models}
    for model, (calls, tokens, cost) in folder.store.spending().items():
        spent = {"calls": calls, "tokens": tokens, "cost": cost}
        rows[model] = rows.get(model, ModelRow(model=model)).model_copy(update=spent)
    return metrics.model_copy(update={"models": list(rows.values())})
