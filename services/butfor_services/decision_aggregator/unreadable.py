"""How far a verdict could move if its unreadable samples were read either way."""

from collections.abc import Callable, Sequence
from typing import Any

from butfor_shared.messages import Answer, Method

POOLING: set[Method] = {"vote", "potential-outcomes", "two-way", "calibrated", "actual-cause"}

Outcome = dict[str, Any]


def could_be(
    method: Method,
    answers: Sequence[Answer],
    outcome: Outcome,
    decide: Callable[[list[Answer]], Outcome | None],
) -> tuple[float, float] | None:
    """The least and the most that the score, or `causal` as 0 or 100, could be."""
    if method not in POOLING or "revision" in outcome:
        return None
    if not any(None in answer.values for answer in answers):
        return None
    highest = 100.0 if "score" in outcome else 1.0
    ends = [outcome]
    for for_the_cause in (False, True):
        filled = [_filled(answer, for_the_cause, highest) for answer in answers]
        ends.append(decide(filled) or outcome)
    figures = [end["score"] if "score" in end else 100.0 * end["causal"] for end in ends]
    return min(figures), max(figures)


def _filled(answer: Answer, for_the_cause: bool, highest: float) -> Answer:
    """That it would have happened anyway counts against the cause."""
    is_high = for_the_cause != ("counterfactual" in answer.question)
    stand_in = highest if is_high else 0.0
    values = tuple(stand_in if value is None else value for value in answer.values)
    return answer.model_copy(update={"values": values})
