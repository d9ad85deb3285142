import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from butfor_services.decision_aggregator.fitting import _logistic


@given(st.integers(0, 1000), st.floats(-13, 13))
def test_the_regression_finds_the_best_weights_however_wrong_the_start(seed, shift):
    chance = np.random.default_rng(seed)
    features = np.column_stack([np.ones(200), chance.normal(0, 4, (200, 2))])
    offset, labels = chance.normal(shift, 2, 200), features[:, 1] > chance.normal(0, seed % 3, 200)

    def loss(weights):
        odds = offset + features @ weights
        return (np.logaddexp(0, odds) - labels * odds).sum() + weights @ weights / 2

    best = minimize(loss, np.zeros(3)).x
    assert _logistic(features, offset, labels) == pytest.approx(best, abs=1e-3)
