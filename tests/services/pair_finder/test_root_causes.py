"""The shipped weights, on reports that they were never fitted on."""

from itertools import permutations

import pytest

import butfor
from benchmarks.root_causes import first_root_causes
from training.statements.trials import labelled_trials

pytestmark = pytest.mark.xdist_group("hf")
SHORT = 2500
WHYS = """# Missed deliveries

Forty parcels were not delivered on Friday.

## Five whys

1. **Why were the parcels not delivered?** The van never left the depot.
2. **Why did it never leave?** Its battery was flat.
3. **Why was the battery flat?** The charger had switched itself off.
4. **Why had it switched off?** A firmware update reset its timer.
"""


def test_the_weights_keep_their_accuracy_on_real_reports(data):
    """The floors are a little under what the weights score, since CPUs round differently."""
    if not (data / "post-mortems").is_dir():
        pytest.skip("needs the public reports that docs/accuracy.md lists, in BUTFOR_DATA")
    sets = labelled_trials("development", data)
    for name, floor in (("Root cause right", 0.68), ("None, with the cause cut out", 0.75)):
        trials = [trial for trial in sets[name] if len(trial.text) < SHORT][::2]
        right = [
            t.is_right(quote) for t, quote in zip(trials, first_root_causes(trials), strict=True)
        ]
        assert len(right) >= 20
        assert sum(right) / len(right) >= floor, (name, sum(right), len(right))


def test_five_whys_are_a_chain_whose_last_answer_is_the_root_cause():
    (graph,) = butfor.identify(WHYS).graphs
    assert [graph.labels[root] for root in graph.root_causes] == [
        "A firmware update reset its timer"
    ]
    steps = {(graph.labels[link.cause], graph.labels[link.effect]) for link in graph.links}
    assert ("The charger had switched itself off", "Its battery was flat") in steps
    assert ("Its battery was flat", "The van never left the depot") in steps


@pytest.mark.parametrize(
    "cause",
    [
        "The disk filled up because log rotation had been disabled.",
        "The signing certificate expired, so the gateway rejected every token.",
    ],
)
def test_no_step_repeats_words_that_the_root_cause_quotes(cause):
    (graph,) = butfor.identify(f"{cause} The shop was then down for two hours.").graphs
    root = graph.labels[graph.root_causes[0]]
    steps = [event.label for event in graph.events if event.role == "step"]
    assert [step for step in steps if step in root] == []


@pytest.mark.parametrize(
    "cause",
    [
        "The issue was tracked to two causes: a bug in the broker and a leak in the metrics agent.",
        "We found that the cable had been cut, and that the spare link was misconfigured.",
        "The cause was a typo in the config and a missing check in the deploy script.",
    ],
)
def test_two_causes_in_one_sentence_are_not_each_quoted_with_the_other(cause):
    (graph,) = butfor.identify(f"The shop was down for two hours. {cause}").graphs
    labels = [graph.labels[event] for event in graph.root_causes]
    assert labels
    assert [(a, b) for a, b in permutations(labels, 2) if a in b] == []


def test_what_the_text_denies_is_in_no_link():
    text = (
        "A release went out that morning, but it did not cause the outage. "
        "A contractor unplugged the core switch, and the office lost its network."
    )
    (graph,) = butfor.identify(text).graphs
    assert "unplugged" in graph.labels[graph.root_causes[0]]
    assert not any("release" in graph.labels[link.cause] for link in graph.links)


@pytest.mark.parametrize(
    "ending",
    [
        "The root cause is still unknown.",
        "We suspect that a router may have dropped packets.",
        "Engineers identified an expired signing key as the potential root cause.",
    ],
)
def test_a_cause_that_is_unknown_or_only_suspected_is_not_named(ending):
    text = f"Logins failed for an hour on Monday. We restarted the gateway at noon. {ending}"
    (graph,) = butfor.identify(text).graphs
    assert graph.root_causes == []
    assert "doesn't establish a cause" in graph.note
