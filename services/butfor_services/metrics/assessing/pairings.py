"""Which judges are set against which."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from butfor_services.metrics.judges import run_of
from butfor_shared.messages.audits import JudgeId

NOT_REMEDIES = ("direct", "adversarial", "yes-no", "encoder")


class Pairing(NamedTuple):
    kind: Literal["remedy", "run"]
    first: JudgeId
    second: JudgeId


def remedies(judges: Sequence[JudgeId]) -> list[Pairing]:
    """Each method against one of its models' plain answers, and each prompt against ours."""
    return [Pairing("remedy", *pair) for pair in permutations(judges, 2) if _is_remedy(*pair)]


def _is_remedy(plain: JudgeId, other: JudgeId) -> bool:
    if plain.variant != other.variant:
        return plain == other._replace(variant="default")
    is_plain = plain.method == "direct" and other.method not in NOT_REMEDIES
    return is_plain and set(plain.models) <= set(other.models)


def across_runs(judges: Sequence[JudgeId], runs: Sequence[str]) -> Iterator[Pairing]:
    """The first run's judges against their like in each later run."""
    for run in runs[1:]:
        earlier = [judge for judge in judges if run_of(judge) == runs[0]]
        later = [judge for judge in judges if run_of(judge) == run]
        for traits in (_same_judge, _same_but_for_models, _any_judge):
            for first in list(earlier):
                rivals = [judge for judge in earlier if traits(judge) == traits(first)]
                matches = [judge for judge in later if traits(judge) == traits(first)]
                if len(rivals) == len(matches) == 1:
                    earlier.remove(first)
                    later.remove(matches[0])
                    yield Pairing("run", first, matches[0])


def _same_judge(judge: JudgeId) -> tuple[object, ...]:
    return *_same_but_for_models(judge), judge.models


def _same_but_for_models(judge: JudgeId) -> tuple[object, ...]:
    _run, _, prompts = judge.variant.partition("/")
    return judge.method, prompts


def _any_judge(judge: JudgeId) -> tuple[object, ...]:
    """So the last that is left on each side are paired."""
    return ()
