"""butfor calibrate."""

from pathlib import Path
from typing import Annotated

import typer


def calibrate(
    run: Annotated[Path, typer.Argument(help="A labelled run of --method calibrated or encoder.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="[default: RUN/calibration.json]")
    ] = None,
) -> None:
    """Fit the calibrated method's rule to your own models or labels."""
    from butfor.cli.terminal import say, show_table
    from butfor.run.calibrations import calibrate_run
    from butfor.run.files import write_privately

    calibration, gains = calibrate_run(run)
    out = out or run / "calibration.json"
    write_privately(out, [calibration.model_dump_json(indent=1)])
    rows = [
        [g.name, f"{g.oa:.1f}", f"{g.cbi:+.1f}", f"{g.f1:.1f}", f"{g.calibration_error:.3f}"]
        for g in gains
    ]
    show_table("On held-out groups", ["Rule", "OA", "CBI", "F1", "Calibration error"], rows, 1)
    if calibration.rule.reach == (0, 0):
        say("\nThe models' answers didn't help on held-out groups, so the rule leaves them out.")
    say(f"\nUse it with: --calibration {out}")
