"""report.html: one file that works offline."""

import base64
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from butfor import naming
from butfor.report.findings import findings
from butfor.report.illusions import illusion_sections
from butfor.report.pairs import pair_sections
from butfor.report.parts import Section
from butfor.report.sampling import sampling_section
from butfor_services.metrics.figures import Metrics
from butfor_shared.messages import Sweep


def sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> list[Section]:
    found: Iterator[Section] = (
        section
        for build in (pair_sections, illusion_sections, sampling_section)
        for section in build(metrics, sweeps)
    )
    return [section for section in found if section.parts]


def render(title: str, metrics: Metrics, sweeps: Sequence[Sweep], examples: dict[str, Any]) -> str:
    """Everything is escaped, and the page's policy lets only its own script run."""
    environment = Environment(
        loader=PackageLoader("butfor.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": naming.number, "interval": naming.interval}
    script = (files(__package__) / "templates/report.js").read_text(encoding="utf-8")
    return environment.get_template("report.html").render(
        title=title,
        metrics=metrics,
        sweeps=sweeps,
        findings=findings(metrics),
        sections=sections(metrics, sweeps),
        examples=examples,
        script=script,
        script_digest=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
