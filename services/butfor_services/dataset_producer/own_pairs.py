"""A user's labelled pairs, as a suite."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence

from butfor_services.dataset_producer.inputs import Input, read_documents
from butfor_services.dataset_producer.sampling import fair_order
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Pair
from butfor_shared.settings import Settings
from butfor_shared.suites import OWN_PAIRS

log = logging.getLogger("butfor")

MOST_VALUES = 20
"""A column with more holds ids or free text, and would make slices too small to tell anything."""


def draw(
    inputs: Sequence[Input], settings: Settings, skipped: list[str] | None
) -> list[tuple[Document, Pair]]:
    """In a fair order if only some may be asked, and otherwise in the file's."""
    documents = read_documents(
        inputs, skipped, marks=settings.marks, text_columns=settings.text_column, slices=True
    )
    drawn, left_out = [], 0
    for document in documents:
        bare = document.model_copy(update={"task": OWN_PAIRS, "pairs": None})
        labelled = [pair for pair in document.pairs or () if pair.label is not None]
        drawn += [(bare, pair) for pair in labelled]
        left_out += len(document.pairs or [document]) - len(labelled)
    classes = [[entry for entry in drawn if entry[1].label is label] for label in (True, False)]
    if not all(classes):
        raise BadInput(
            f"an audit needs pairs labelled causal and pairs labelled not, and the input has "
            f"{len(classes[0])} and {len(classes[1])}; give a table the columns text, event_a, "
            'event_b and causal, or give JSON Lines "pairs" with "causal"'
        )
    if left_out:
        log.warning("Left out, for want of a label: %d pairs or documents", left_out)
    if settings.limit or settings.stop_early:
        drawn = fair_order(classes, f"{OWN_PAIRS}/{settings.seed}")
    unfit = _unfit_columns(pair for _, pair in drawn)
    if unfit:
        log.warning("Not slices, for having over %d values: %s", MOST_VALUES, ", ".join(unfit))
    return [(document, _without(unfit, pair)) for document, pair in drawn]


def _unfit_columns(pairs: Iterable[Pair]) -> list[str]:
    values = defaultdict(set)
    for pair in pairs:
        for column, value in pair.slices.items():
            values[column].add(value)
    return sorted(column for column, found in values.items() if len(found) > MOST_VALUES)


def _without(columns: Sequence[str], pair: Pair) -> Pair:
    slices = {column: value for column, value in pair.slices.items() if column not in columns}
    return pair.model_copy(update={"slices": slices})
