"""Pools an ensemble's answers to one question."""

from collections.abc import Iterable
from dataclasses import dataclass

from butfor_shared.messages import Answer


@dataclass(frozen=True)
class Tally:
    """`chances[k]` is the chance that k of the readable samples say yes.

    Real samples make one count certain. Token probabilities give the binomial spread that
    sampling would have had, so the paper's rules, ties included, apply to both alike.
    """

    chances: list[float]
    is_sampled: bool

    @property
    def size(self) -> int:
        return len(self.chances) - 1

    @property
    def share(self) -> float:
        return sum(count * chance for count, chance in enumerate(self.chances)) / self.size


def pool(answers: Iterable[Answer], samples: int, trial: int = 0) -> Tally | None:
    """The tally of one trial's samples from each model, or None if none is readable."""
    chances, is_sampled = [1.0], True
    for answer in answers:
        if answer.p_yes is None:
            drawn = answer.values[trial * samples : (trial + 1) * samples]
            chances = [0.0] * drawn.count(1.0) + chances + [0.0] * drawn.count(0.0)
            continue
        is_sampled, yes = False, answer.p_yes
        for _ in range(samples):
            chances = [
                same * (1 - yes) + one_fewer * yes
                for same, one_fewer in zip([*chances, 0.0], [0.0, *chances], strict=True)
            ]
    return Tally(chances, is_sampled) if len(chances) > 1 else None
