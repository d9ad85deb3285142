"""What a run gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from butfor.run_folder import RunFolder
from butfor_services.metrics.figures import Metrics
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
