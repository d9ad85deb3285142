"""Fits a calibration to a labelled sweep, and scores it on groups that it was not fitted on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from butfor_services.decision_aggregator.fitting import (
    FEWEST_PER_CLASS,
    Example,
    calibrate,
    without_useless_models,
)
from butfor_services.decision_aggregator.rules import Decision
from butfor_shared import accuracy
from butfor_shared.errors import BadInput
from butfor_shared.messages import Calibration, Rule, Sweep, Verdict
from butfor_shared.messages.calibrations import ANY_MODEL


class Gain(NamedTuple):
    """A rule's figures on groups that it was not fitted on."""

    name: str
    oa: float
    cbi: float
    f1: float
    calibration_error: float


def fit_and_evaluate(
    sweep: Sweep, verdicts: Iterable[Verdict], name: str
) -> tuple[Calibration, list[Gain]]:
    """Raises BadInput, which calls the sweep `name`, if it has too few labels."""
    method = "calibrated" if "calibrated" in sweep.methods else "encoder"
    chosen = (v for v in verdicts if (v.method, v.variant, v.trial) == (method, "default", 0))
    examples = [example for v in chosen if (example := Example.of(v, sweep.samples))]
    labels = [example.label for example in examples]
    if min(labels.count(True), labels.count(False)) < FEWEST_PER_CLASS:
        raise BadInput(
            f"{name} needs verdicts of --method calibrated or encoder on at least "
            f"{FEWEST_PER_CLASS} pairs labelled causal and as many labelled not; it has "
            f"{labels.count(True)} and {labels.count(False)}"
        )
    if len({example.fold for example in examples}) < 2:
        raise BadInput(f"{name} has too few documents or groups to hold any out; label some more")
    calibration = calibrate(examples, sweep.models if method == "calibrated" else ())
    decisions = {
        "encoder alone": [e.decide(Rule(), use_models=False) for e in examples],
        "rule for any model": [e.decide(ANY_MODEL) for e in examples],
        "fitted rule": [e.decide(calibration.held_out[e.fold]) for e in examples],
    }
    gains = [_gain(rule, labels, found) for rule, found in decisions.items()]
    return without_useless_models(calibration, examples), gains


def _gain(rule: str, labels: Sequence[bool], decisions: Sequence[Decision]) -> Gain:
    counts = accuracy.count(labels, (decision.causal for decision in decisions))
    probabilities = np.array([decision.probability or 0 for decision in decisions])
    return Gain(
        rule,
        oa=float(accuracy.overall_accuracy(counts)),
        cbi=float(accuracy.causal_bias_index(counts)),
        f1=float(accuracy.f1(counts)),
        calibration_error=accuracy.calibration_error(probabilities, np.array(labels, int)),
    )
