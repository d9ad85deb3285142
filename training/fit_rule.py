"""Fit the default model's `calibrated` rule on the development topics, and ship it.

python -m training.fit_rule DATA RUN
"""

import sys
from pathlib import Path

import butfor
from butfor.calibrations import calibrate_run, shipped
from butfor_services import decision_aggregator
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_shared.messages import Calibration


def main(data: Path, run: Path) -> None:
    unfitted = run.with_suffix(".json")
    unfitted.write_text(Calibration(models=shipped().models).model_dump_json())
    articles = [each.model_dump() for each in read_corpus(data) if each.group in {"37", "41"}]
    butfor.identify(articles, calibration=unfitted, out=run)
    calibration, gains = calibrate_run(run)
    target = Path(decision_aggregator.__file__).with_name("calibration.json")
    target.write_text(calibration.model_dump_json(indent=1) + "\n")
    print(*gains, sep="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
