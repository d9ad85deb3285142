"""The page of a `check` run."""

from collections.abc import Iterable, Iterator

from butfor.results.checks import LEFT_OUT, count, describe
from butfor.results.report.rendering import render
from butfor_shared.messages import Verdict
from butfor_shared.messages.summaries import CHECKER_ERROR, Checked


def check_page(title: str, verdicts: Iterable[Verdict]) -> Iterator[str]:
    """Its lines. The summaries that passed come last."""
    listed = sorted(verdicts, key=lambda verdict: bool(verdict.checked and verdict.checked.passed))
    counts = count(verdict.checked for verdict in listed if verdict.checked)
    return render(
        "checks.html",
        packages=[__package__],
        scripts=[],
        title=title,
        heading=describe(counts),
        left_out=counts[LEFT_OUT],
        verdicts=listed,
        pieces=_pieces,
        error=CHECKER_ERROR,
    )


def _pieces(checked: Checked) -> Iterator[tuple[str, str | None]]:
    """The summary in order, each claim with its status."""
    done = 0
    for claim in checked.claims:
        start, end = claim.span
        yield checked.summary[done:start], None
        yield checked.summary[start:end], claim.status
        done = end
    yield checked.summary[done:], None
