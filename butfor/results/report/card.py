"""card.md: an audit's conclusions, figures and record, as Markdown to publish."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from butfor.results.formatting import describe, gaps, interval, number
from butfor.results.report.conclusions import conclusions, small_print
from butfor.results.report.record import Facts, differences_in, prompts_of
from butfor.results.report.runs import Run
from butfor_services.metrics.figures import ALL, Metrics

FIGURES = {
    "OA": "oa",
    "CBI": "lean",
    "Bias": "bias",
    "Sensitivity": "sensitivity",
    "Causal, %": "causal",
    "Faulty, %": "faulty",
    "Root cause kept, %": "kept",
}
MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|(?<=\w):(?=//)|(?<=www)\.")


def write_card(
    heading: str, metrics: Metrics, runs: Sequence[Run], facts: Mapping[str, Facts]
) -> str:
    blocks = [f"# {_plain(heading)}", _plain(differences_in(facts))]
    if not metrics.complete:
        blocks.append("**This run is incomplete.**")
    for conclusion in conclusions(metrics):
        blocks.append(f"**{conclusion.word.capitalize()}**: {_plain(conclusion.subject)}")
        blocks.append("\n".join(f"- {_plain(line.text)}" for line in conclusion.lines))
    blocks += [_plain(" ".join(small_print(metrics))), "## Figures", _figures(metrics)]
    blocks.append("Each interval in this table is a plain 95% one, clustered by document.")
    for run in runs:
        blocks += _record(run, facts[run.name], f" of {_plain(run.name)}" if len(runs) > 1 else "")
    return "\n\n".join(filter(None, blocks))


def _figures(metrics: Metrics) -> str:
    rows = [row for row in metrics.rows if row.source == "run" and row.subset == ALL]
    used = {title: n for title, n in FIGURES.items() if any(hasattr(row, n) for row in rows)}
    lines = []
    for row in rows:
        verdicts = f"{row.verdicts:,}" + (f" ({gaps(row)})" if gaps(row) else "")
        lines.append([describe(row.judge), row.task, verdicts])
        for name in used.values():
            figure, signed = getattr(row, name, None), name == "lean"
            span = interval(figure, signed=signed)
            lines[-1].append(number(figure, signed=signed) + (f" ({span})" if span else ""))
    return _table(["Judge", "Suite", "Verdicts", *used], lines)


def _record(run: Run, facts: Facts, whose: str) -> Iterator[str]:
    yield f"## Record{whose}"
    yield _fenced(facts["Command"])
    yield _table(["", ""], ([name, value] for name, value in facts.items() if name != "Command"))
    if prompts := prompts_of(run):
        yield f"## Prompts{whose}"
    for name, text in prompts.items():
        yield from (_plain(name), _fenced(text))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(_plain, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def _plain(text: str) -> str:
    """Users' and models' words stay words: no link, image, tag or new line."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text.strip()}\n{fence}"
