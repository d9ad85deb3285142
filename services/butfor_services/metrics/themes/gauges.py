"""A stream's root causes as gauges. No label holds a document's words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import get_args

from butfor_services.metrics.themes.findings import Finding, finding_of, lacks_action
from butfor_shared import telemetry
from butfor_shared.messages import Graph
from butfor_shared.messages.categories import OTHER
from butfor_shared.telemetry import Reading
from butfor_shared.user_files import MOST_CATEGORIES


def read_causes(graphs: Iterable[Graph]) -> Iterator[Reading]:
    """Anyone who can publish chooses categories, so those past the limit count as `Other`."""
    findings, categories, without_action = Counter[str](), Counter[str](), Counter[str]()
    for graph in graphs:
        findings[finding_of(graph)] += 1
        if graph.category:
            fits = graph.category in categories or len(categories) < MOST_CATEGORIES
            category = graph.category if fits else OTHER
            categories[category] += 1
            without_action[category] += lacks_action(graph)
    for finding in get_args(Finding) if findings else ():
        yield Reading(telemetry.REPORTS, (finding,), findings[finding])
    for category, count in categories.items():
        yield Reading(telemetry.ROOT_CAUSES, (category,), count)
        yield Reading(telemetry.WITHOUT_ACTION, (category,), without_action[category])
