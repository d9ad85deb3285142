"""Chooses the calibration for a sweep, and makes one from a labelled run."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from butfor.run.folder import RunFolder
from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Calibration
from butfor_shared.messages.calibrations import ANY_MODEL
from butfor_shared.settings import Settings

if TYPE_CHECKING:
    from butfor_services.decision_aggregator.evaluation import Gain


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


def calibrate_run(run: Path) -> tuple[Calibration, list["Gain"]]:
    from butfor_services.decision_aggregator.evaluation import fit_and_evaluate

    with RunFolder.open(run) as folder:
        return fit_and_evaluate(folder.manifest.sweep, folder.verdicts(), str(run))
