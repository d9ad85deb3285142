"""report.html: one file that works offline."""

import base64
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from butfor.results import formatting
from butfor.results.report.examples import PageData
from butfor.results.report.findings import Finding
from butfor.results.report.illusions import illusion_sections
from butfor.results.report.pairs import pair_sections
from butfor.results.report.parts import Section
from butfor.results.report.sampling import sampling_section
from butfor_services.metrics.figures import Metrics
from butfor_shared.messages import Sweep


def sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    for build in (pair_sections, illusion_sections, sampling_section):
        yield from build(metrics, sweeps)


def render(
    title: str,
    metrics: Metrics,
    sweeps: Sequence[Sweep],
    findings: Sequence[Finding],
    sections: Sequence[Section],
    page: PageData,
) -> str:
    """Everything is escaped, and the page's policy lets only its own script run."""
    environment = Environment(
        loader=PackageLoader("butfor.results.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": formatting.number, "interval": formatting.interval}
    script = (files(__package__) / "templates/report.js").read_text(encoding="utf-8")
    return environment.get_template("report.html").render(
        title=title,
        metrics=metrics,
        sweeps=sweeps,
        findings=findings,
        sections=sections,
        examples={"cells": page.cells, "examples": page.examples, "texts": list(page.texts)},
        script=script,
        script_digest=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
