from fractions import Fraction
from itertools import product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.decision_aggregator.rules import decide
from butfor_shared.messages import Answer

samples = st.lists(st.sampled_from([0.0, 1.0, None]), min_size=1, max_size=12)


def answer(question, values=(), p_yes=None):
    return Answer(question=question, model="m", reply="r", values=values, p_yes=p_yes)


def share(values):
    readable = [value for value in values if value is not None]
    return Fraction(int(sum(readable)), len(readable)) if readable else None


@given(samples, samples)
def test_causal_exactly_when_p1_exceeds_p2(factual, counterfactual):
    answers = [answer("factual", factual), answer("counterfactual", counterfactual)]
    decision, p1, p2 = (
        decide("potential-outcomes", answers, 12),
        share(factual),
        share(counterfactual),
    )
    if None in (p1, p2):
        assert decision is None
    else:
        assert decision.causal == (p1 > p2)
        assert (decision.p_factual, decision.p_counterfactual) == (float(p1), float(p2))


@given(samples)
def test_a_vote_needs_a_strict_majority(values):
    decision = decide("vote", [answer("vote", values)], 12)
    assert (decision and decision.causal) == (
        None if share(values) is None else share(values) > 0.5
    )


@given(st.floats(0, 1), st.floats(0, 1))
def test_probabilities_give_the_chance_that_sampling_would_say_causal(p1, p2):
    def binomial(p, k):
        return comb(5, k) * p**k * (1 - p) ** (5 - k)

    chance = sum(binomial(p1, a) * binomial(p2, b) for a, b in product(range(6), range(6)) if a > b)
    answers = [answer("factual", p_yes=p1), answer("counterfactual", p_yes=p2)]
    assert decide("potential-outcomes", answers, 5).probability == pytest.approx(chance)


def test_a_slight_lead_in_probability_is_a_tie():
    answers = [answer("factual", p_yes=0.99), answer("counterfactual", p_yes=0.97)]
    assert not decide("potential-outcomes", answers, 5).causal


def test_each_trial_has_its_own_samples():
    answers = [answer("vote", [1, 1, 1, 0, 0, 0])]
    assert [decide("vote", answers, 3, trial).causal for trial in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("yes_counts", "cause"),
    [
        ((4, 1, 2, 0), "first"),
        ((2, 0, 4, 1), "second"),
        ((2, 0, 4, 4), None),
        ((3, 0, 3, 5), "first"),
    ],
)
def test_two_way_applies_the_rule_where_p1_is_larger(yes_counts, cause):
    questions = ("factual", "counterfactual", "factual-reverse", "counterfactual-reverse")
    answers = [
        answer(q, [1] * k + [0] * (5 - k)) for q, k in zip(questions, yes_counts, strict=True)
    ]
    decision = decide("two-way", answers, 5)
    assert (decision.causal, decision.cause) == (cause is not None, cause)
