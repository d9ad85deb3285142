"""The reports on which root causes are scored, and what counts as right on each."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from butfor_services.pair_finder.statements.clauses import MOST_WORDS
from butfor_shared.messages import Block
from butfor_shared.sentences import Span
from training.statements.labels import cloud_report, marked_passage, real_reports
from training.statements.reports import LEAST_SHARE, Report, shared_length

SAMPLE = 60


@dataclass(frozen=True)
class Trial:
    id: str
    text: str
    answers: list[Span]
    """Empty if no cause is established."""
    blocks: tuple[Block, ...] = ()
    is_passage: bool = False
    """Whether an answer is a long passage that holds the cause, and not its statement."""

    def is_right(self, quote: str | None) -> bool:
        if quote is None or not self.answers:
            return quote is None and not self.answers
        pattern = r"\s+".join(map(re.escape, quote.split()))
        return len(quote.split()) <= MOST_WORDS and any(
            shared_length(found.span(), (start, end))
            >= LEAST_SHARE * (len(found[0]) if self.is_passage else end - start)
            for found in re.finditer(pattern, self.text)
            for start, end in self.answers
        )


def labelled_trials(half: str, data: Path) -> dict[str, list[Trial]]:
    reports = list(real_reports(half, data))
    caused = [report for report in reports if report.root_causes]
    return {
        "Root cause right": [_trial(report) for report in caused],
        "The same, headings removed": [_trial(report.without_headings()) for report in caused],
        "None, where the report has none": [_trial(r) for r in reports if not r.root_causes],
        "None, with the cause cut out": [_trial(r.without_cause()) for r in caused if r.cut],
    }


def public_trials(data: Path) -> dict[str, list[Trial]]:
    """People labelled these. HIAD's records with even ids are left for fitting."""
    accidents = list(_hiad(data))
    return {
        "Cloud: within the marked passage": _spread(list(_cloud(data))),
        "HIAD: within the experts' analysis": _spread([t for t in accidents if t.answers]),
        "HIAD: none, where it is Unknown": _spread([t for t in accidents if not t.answers]),
    }


def _trial(report: Report) -> Trial:
    return Trial(report.id, report.text, report.answers, report.blocks)


def _cloud(data: Path) -> Iterator[Trial]:
    """AWS's are left out, since the labelled halves hold them."""
    for record in _records(data / "post-mortems/evaluate/cloud.jsonl"):
        text, passage = cloud_report(record), marked_passage(record)
        if record["provider"] != "AWS" and len(passage.split()) >= 8:
            start = text.index(passage)
            yield Trial(record["id"], text, [(start, start + len(passage))], is_passage=True)


def _hiad(data: Path) -> Iterator[Trial]:
    for record in _records(data / "accidents/hiad.jsonl"):
        if record["id"] % 2 and record["narrative"] and record["analysis"]:
            story, analysis = (record[p].replace("_x000D_", "") for p in ("narrative", "analysis"))
            text = f"{story.strip()}\n\n{analysis.strip()}"
            answers = [] if record["factors"] == ["Unknown"] else [(len(story.strip()), len(text))]
            yield Trial(str(record["id"]), text, answers, is_passage=True)


def _records(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def _spread(trials: list[Trial]) -> list[Trial]:
    return trials[:: max(1, len(trials) // SAMPLE)][:SAMPLE]
