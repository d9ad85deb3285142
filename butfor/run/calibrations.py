"""Chooses the calibration for a sweep, and makes one from a labelled run."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from butfor.run.folder import RunFolder
from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Calibration, Rule
from butfor_shared.messages.calibrations import ANY_MODEL
from butfor_shared.settings import Settings


class Gain(NamedTuple):
    """A rule's figures on groups that it was not fitted on."""

    name: str
    oa: float
    cbi: float
    f1: float
    calibration_error: float


def read_calibration(path: Path) -> Calibration:
    try:
        calibration = Calibration.model_validate_json(path.read_bytes())
    except OSError as error:
        raise BadInput(f"--calibration {path}: {error.strerror}") from None
    except ValidationError as error:
        why = f"this butfor can't read it ({explain(error)[0]})"
        raise BadInput(f"--calibration {path}: {why}") from None
    if "rule" not in calibration.model_fields_set:
        raise BadInput(f"--calibration {path}: it wasn't written by `butfor calibrate`")
    return calibration


def choose(settings: Settings) -> Calibration:
    """The one named, or else the rule that suits any model."""
    if settings.calibration is None:
        return Calibration(rule=ANY_MODEL) if "calibrated" in settings.method else Calibration()
    if "calibrated" not in settings.method:
        raise BadInput("--calibration needs --method calibrated")
    calibration = read_calibration(settings.calibration)
    if calibration.models and set(calibration.models) != set(settings.model):
        fitted = ", ".join(calibration.models)
        raise BadInput(f"--calibration {settings.calibration} is for {fitted}; use those models")
    return calibration


def calibrate_run(run: Path) -> tuple[Calibration, list[Gain]]:
    from butfor_services.decision_aggregator.fitting import (
        FEWEST_PER_CLASS,
        Example,
        calibrate,
        without_useless_models,
    )

    with RunFolder.open(run) as folder:
        sweep = folder.manifest.sweep
        method = "calibrated" if "calibrated" in sweep.methods else "encoder"
        verdicts = folder.ledger.verdicts(sweep.id)
        chosen = (v for v in verdicts if (v.method, v.variant, v.trial) == (method, "default", 0))
        examples = [example for v in chosen if (example := Example.of(v, sweep.samples))]
    labels = [example.label for example in examples]
    if min(labels.count(True), labels.count(False)) < FEWEST_PER_CLASS:
        raise BadInput(
            f"{run} needs verdicts of --method calibrated or encoder on at least "
            f"{FEWEST_PER_CLASS} pairs labelled causal and as many labelled not; it has "
            f"{labels.count(True)} and {labels.count(False)}"
        )
    if len({example.fold for example in examples}) < 2:
        raise BadInput(f"{run} has too few documents or groups to hold any out; label some more")
    calibration = calibrate(examples, sweep.models if method == "calibrated" else ())
    decisions = {
        "encoder alone": [e.decide(Rule(), hearing=False) for e in examples],
        "rule for any model": [e.decide(ANY_MODEL) for e in examples],
        "fitted rule": [e.decide(calibration.held_out[e.fold]) for e in examples],
    }
    return without_useless_models(calibration, examples), [
        _gain(name, labels, [d.causal for d in found], [d.probability or 0 for d in found])
        for name, found in decisions.items()
    ]


def _gain(name: str, labels: Sequence[bool], said: Sequence[bool], odds: Sequence[float]) -> Gain:
    import numpy as np

    from butfor_services.metrics import bias
    from butfor_services.metrics.intervals import sum_by

    truth = np.array(labels, int)
    counts = sum_by((truth, 2), (np.array(said, int), 2))
    figures = (f(counts) for f in (bias.overall_accuracy, bias.causal_bias_index, bias.f1))
    oa, cbi, f1 = map(float, figures)
    return Gain(name, oa, cbi, f1, bias.calibration_error(np.array(odds), truth))
