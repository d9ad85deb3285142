"""Counts root causes by category, over time and by the reports' own fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from butfor_shared.messages import Graph

MONTH = "month"
MOST_VALUES, LONGEST_VALUE = 200, 80
ISO_DATE = re.compile(r"[12]\d{3}-(0[1-9]|1[0-2])-[0-3]\d")


def date_of(graph: Graph) -> str | None:
    """As YYYY-MM-DD. The `meta` of JSON Lines is the user's own, and may be any JSON."""
    date = graph.meta.get("date") if isinstance(graph.meta, dict) else None
    found = ISO_DATE.match(date) if isinstance(date, str) else None
    return found[0] if found else None


def fields_of(graph: Graph) -> dict[str, list[str]]:
    """The fields of `meta` other than the date, each with its values as text."""
    fields = {}
    for name, given in graph.meta.items() if isinstance(graph.meta, dict) else ():
        listed = given if isinstance(given, list) else [given]
        values = [str(value) for value in listed if isinstance(value, str | int | float)]
        if values and name != "date":
            fields[name] = list(dict.fromkeys(values))
    return fields


def countable_fields(graphs: Sequence[Graph]) -> list[str]:
    """Those whose values are short and repeat, like a team's name and unlike a title or an id."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        for name, values in fields_of(graph).items():
            counts[name].update(values)
    return [
        name
        for name, values in counts.items()
        if len(values) <= MOST_VALUES
        and len(values) < values.total()
        and max(map(len, values)) <= LONGEST_VALUE
    ]


def count_categories(graphs: Sequence[Graph]) -> Counter[tuple[str, str, str]]:
    """Reports by (field, value, category). The first field is the month."""
    counts: Counter[tuple[str, str, str]] = Counter()
    countable = countable_fields(graphs)
    for graph in graphs:
        if graph.category:
            if date := date_of(graph):
                counts[MONTH, date[:7], graph.category] += 1
            fields = fields_of(graph)
            counts.update((n, v, graph.category) for n in countable for v in fields.get(n, ()))
    return counts
