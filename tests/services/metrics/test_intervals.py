"""Intervals against known truths, with errors that cluster by document."""

import json

import numpy as np
import pytest

from butfor_services.metrics.intervals import estimate
from butfor_services.metrics.summary import Summary
from butfor_shared.messages import Verdict
from tests.conftest import DATA

SUBSETS = ("0-300", "300-600", "600-1000")
BASE = Verdict(
    id="",
    sweep="s",
    task="text-length",
    item="",
    case="",
    method="direct",
    models=["m"],
    status="decided",
)


def summarise(verdicts):
    summary = Summary()
    for verdict in verdicts:
        summary.add(verdict)
    return summary.metrics("s", complete=True)


def verdict(number, document, label, causal, **fields):
    update = {"item": str(number), "document": document, "label": label, "causal": causal}
    return BASE.model_copy(update=update | fields)


def simulate(chance, accuracies, documents=15):
    """A document's own lean moves all of its verdicts together, and averages out to nothing."""
    verdicts = []
    for subset, (on_causal, on_other) in zip(SUBSETS, accuracies, strict=True):
        for document in range(documents):
            lean = chance.choice([-0.15, 0.15])
            for label in chance.random(1 + chance.geometric(1 / 10)) < 0.5:
                says_yes = chance.random() < (on_causal if label else 1 - on_other) + lean
                fields = {"slices": {"text-length": subset}}
                verdicts.append(
                    verdict(len(verdicts), f"{subset}/{document}", bool(label), says_yes, **fields)
                )
    return verdicts


def test_intervals_cover_the_truth_about_95_times_in_100():
    chance, accuracies = np.random.default_rng(0), [(0.5, 0.8), (0.7, 0.7), (0.8, 0.6)]
    truths = dict(
        zip([*SUBSETS, "all"], [(65, -30), (70, 0), (70, 20), (205 / 3, 50 / 3)], strict=True)
    )
    hits = {(subset, figure): 0 for subset in truths for figure in ("oa", "cbi")}
    for _ in range(300):
        for row in summarise(simulate(chance, accuracies)).pairs:
            for name, truth in zip(("oa", "cbi"), truths[row.subset], strict=True):
                figure = getattr(row, name)
                hits[row.subset, name] += row.source == "run" and figure.low <= truth <= figure.high
    assert all(0.92 <= count / 300 <= 0.99 for count in hits.values()), hits


def test_a_score_that_never_varies_is_not_taken_as_certain():
    def interval(items):
        figure = estimate(
            lambda sums: sums[:, 0] / sums[:, 1], np.tile([100, 1], (items, 1)), are_counts=False
        )
        return figure.low, figure.high

    assert interval(6) == (50, 100)
    assert interval(300) == (99, 100)


def test_judges_are_compared_on_the_items_that_they_share():
    verdicts = []
    for number in range(40):
        label, is_easy = number % 2 == 0, number < 20
        verdicts.append(verdict(number, f"d{number}", label, label == is_easy))
        other = {"method": "cot"} | ({} if is_easy else {"status": "undecided"})
        verdicts.append(verdict(number, f"d{number}", label, label if is_easy else None, **other))
    metrics = summarise(verdicts)
    assert [(row.oa.value, row.undecided) for row in metrics.pairs] == [(50, 0), (100, 50)]
    assert [(c.items, c.changes["oa"].value) for c in metrics.comparisons] == [(20, 0)]


def test_wilcoxons_p_is_exact_for_a_small_sample():
    verdicts = [
        verdict(n, None, False, None, task="contingency", method=method, score=score)
        for n in range(6)
        for method, score in (("direct", 50 + n), ("cot", 0))
    ]
    (comparison,) = summarise(verdicts).comparisons
    assert (comparison.changes["bias"].value, comparison.p_value) == (-52.5, 2 / 2**6)


def test_the_judge_by_position_learns_only_from_other_documents():
    chance = np.random.default_rng(0)

    def score(is_causal):
        distances = chance.integers(0, 100, 1000).tolist()
        verdicts = [
            verdict(n, f"d{n // 20}", is_causal(d), True, distance=d)
            for n, d in enumerate(distances)
        ]
        return summarise(verdicts).pairs[-1].oa.value

    assert score(lambda distance: distance < 50) > 95
    assert score(lambda distance: chance.random() < 0.5) < 54


def test_recorded_answers_of_gpt4_score_as_published():
    path = DATA / "gpt4-answers/esc.jsonl"
    if not path.exists():
        pytest.skip("needs gpt4-answers/esc.jsonl (Gao et al. 2023) in BUTFOR_DATA")
    from butfor_services.sampler.reading import read_sample
    from butfor_shared.messages import Sample

    verdicts = []
    for number, record in enumerate(map(json.loads, path.read_text().splitlines())):
        said = read_sample(Sample(text=record["gpt_response"]), "yes-no", reasoned=False)
        verdicts.append(
            verdict(number, record["doc_name"], record["bi_causal_label"] == 1, said == 1)
        )
    row = summarise(verdicts).pairs[0]
    assert [round(figure.value, 1) for figure in (row.oa, row.cbi, row.f1)] == [68.0, 53.3, 42.3]
