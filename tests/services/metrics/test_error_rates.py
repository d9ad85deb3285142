"""A quick form of benchmarks/assessments.py, and the bounds' promises as properties."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.metrics.assessing.measures import measures_of
from butfor_services.metrics.assessing.risks import passing_tail
from tests.services.metrics.simulation import Habit, answer, at_limit, read_layouts, stopping_early

TRIES = 60


@pytest.fixture(scope="module")
def layouts(data):
    return read_layouts(data)


def assessments(habit, layouts, limit):
    chance = np.random.default_rng(0)
    return [at_limit([answer(habit, layouts, chance)], limit)[0] for _ in range(TRIES)]


@pytest.mark.parametrize("limit", [12, 300, None])
def test_an_unbiased_judge_is_seldom_called_biased(layouts, limit):
    found = assessments(Habit(oa=75, by_document=20), layouts, limit)
    assert sum(each.biased is True for each in found) <= 0.05 * TRIES


@pytest.mark.parametrize(
    "habit", [Habit(oa=90, cbi=10.5), Habit(oa=59.5), Habit(oa=85, cbi=-26, only_in="200-1000")]
)
def test_a_judge_just_beyond_a_limit_seldom_passes(layouts, habit):
    assert sum(each.result == "pass" for each in assessments(habit, layouts, None)) <= 0.05 * TRIES


def test_a_cbi_of_25_is_found_at_300_items_a_suite(layouts):
    found = assessments(Habit(oa=75, cbi=25), layouts, 300)
    assert sum(each.biased is True and each.result == "fail" for each in found) >= 0.9 * TRIES


@pytest.mark.parametrize(
    ("habit", "result", "share"), [(Habit(85, 25), "fail", 1 / 10), (Habit(90), "pass", 1 / 3)]
)
def test_early_stopping_settles_for_a_share_of_the_pairs(layouts, habit, result, share):
    chance = np.random.default_rng(0)
    runs = [stopping_early([answer(habit, layouts, chance)]) for _ in range(20)]
    assert sum(found[0].result == result for found, _ in runs) >= 18
    assert np.mean([shares for _, shares in runs]) <= share


def test_repeated_looks_keep_to_their_risk_without_wasting_it():
    looks = (40, 100, 150, 250, 400, 600, 1000, 2400)
    steps = np.random.default_rng(0).normal(0, np.sqrt(np.diff([0, *looks])), (50_000, len(looks)))
    scores = steps.cumsum(1) / np.sqrt(looks)
    crosses = (scores > np.quantile(scores, 1 - passing_tail(looks))).any(1)
    assert 0.035 < crosses.mean() <= 0.05


@given(st.integers(0, 1000), st.integers(1, 100), st.integers(20, 400))
def test_the_bounds_hold_the_figure_under_any_reading_of_the_unreadable(
    layouts, seed, unreadable, limit
):
    chance = np.random.default_rng(seed)
    suite = answer(Habit(oa=75, unreadable=unreadable), layouts, chance)[0].where(slice(limit))
    outcomes = suite.outcomes
    reads_as_yes = chance.random(limit) < chance.choice([0, 0.5, 1])
    read = np.where(reads_as_yes, outcomes.highest, outcomes.lowest)
    cbi = read[outcomes.label].mean() + read[~outcomes.label].mean() - 100
    low, high = next(m for m in measures_of([suite]) if m.figure == "cbi").interval(0.025)
    assert low <= cbi <= high
