"""Reads an answer from the probabilities of its first token."""

from math import exp


def chance_of_yes(first_token: dict[str, list[float]], temperature: float) -> float:
    """How often a readable sample at this temperature would say yes.

    At temperature 0 it is the model's own probability, and the likelier answer is its answer.
    """
    top = max(first_token["yes"] + first_token["no"])
    yes, no = (
        sum(exp((logprob - top) / (temperature or 1)) for logprob in first_token[answer])
        for answer in ("yes", "no")
    )
    return yes / (yes + no)
