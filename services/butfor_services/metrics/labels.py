"""Bounds the labels of gauges: anyone who can publish chooses sweeps, tasks and slices."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from butfor_services.metrics.judges import judge_of
from butfor_services.metrics.subsets import subsets_of
from butfor_shared.ids import digest
from butfor_shared.messages import Verdict

LONGEST_LABEL = 100
MOST_TASKS, MOST_JUDGES, MOST_SUBSETS = 12, 24, 32
OTHER = {"subset": "(other)"}


def shorten(label: str) -> str:
    """The digest keeps apart labels that start alike."""
    if len(label) <= LONGEST_LABEL:
        return label
    return f"{label[: LONGEST_LABEL - 9]}~{digest(label)[:8]}"


class LabelLimits:
    """Applied before the figures are computed, whose cost also grows with the labels."""

    def __init__(self) -> None:
        self.left_out = 0
        self._tasks: set[Hashable] = set()
        self._judges: set[Hashable] = set()
        self._subsets: dict[str, set[Hashable]] = defaultdict(set)

    def apply(self, verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
        """Further tasks and judges are left out. Further subsets are pooled, so totals hold."""
        for verdict in verdicts:
            if not (
                _fits(verdict.task, self._tasks, MOST_TASKS)
                and _fits(judge_of(verdict), self._judges, MOST_JUDGES)
            ):
                self.left_out += 1
            elif _fits(subsets_of(verdict)[0], self._subsets[verdict.task], MOST_SUBSETS):
                yield verdict
            else:
                yield verdict.model_copy(update={"slices": OTHER})


def _fits(name: Hashable, known: set[Hashable], most: int) -> bool:
    if len(known) < most:
        known.add(name)
    return name in known
