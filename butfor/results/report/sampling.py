"""The section on how the models were sampled, and what they cost."""

from collections.abc import Iterator, Sequence

from butfor.results.formatting import MISSING, dollars, number
from butfor.results.report.parts import Cell, Section, Table
from butfor_services.metrics.figures import Metrics
from butfor_shared.messages import Sweep


def sampling_section(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    table = Table(
        "Sampling and cost",
        "The temperature is the one that was sent and accepted. Calls, tokens and cost cover "
        "every attempt in the run folder.",
        [
            "Model",
            "Sampled by",
            "Unreadable, %",
            "Refused, %",
            "Hedged, %",
            "Cut off, %",
            "Calls",
            "Tokens in",
            "Tokens out",
            "Cost",
        ],
    )
    for row in metrics.models:
        ways = "; ".join(f"{way} ({count:,} answers)" for way, count in row.sampled.items())
        shares = (row.unreadable, row.refused, row.hedged, row.truncated)
        counts = (row.calls, row.tokens.input, row.tokens.output)
        table.rows.append(
            [
                Cell(row.model),
                Cell(ways),
                *(Cell(number(share), share) for share in shares),
                *(Cell(f"{count:,}", count) for count in counts),
                Cell(MISSING if row.cost is None else dollars(row.cost), row.cost),
            ]
        )
    yield Section("Models", [table] if table.rows else [])
