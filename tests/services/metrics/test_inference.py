import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from butfor_services.metrics.inference import student_t, wilcoxon


@given(st.floats(1, 2048), st.floats(0.001, 0.1))
def test_students_t_agrees_with_scipy(freedom, tail):
    assert student_t(freedom, tail) == pytest.approx(stats.t.isf(tail, freedom), rel=1e-3)


@given(st.lists(st.integers(-5, 5), min_size=2).filter(any))
def test_wilcoxon_agrees_with_scipy(differences):
    expected = stats.wilcoxon(differences, method="asymptotic").pvalue
    assert wilcoxon(np.array(differences, float)) == pytest.approx(expected)
