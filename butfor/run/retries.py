"""Takes from a sweep's input what the ledger holds already, so only failures are asked again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from butfor_services.graph_builder import by_document
from butfor_services.metrics.ledger import Ledger
from butfor_shared.messages import Document, Evidence, Item, Message, Sweep, Verdict
from butfor_shared.messages.findings import GRAPH_TASK, GraphOpened
from butfor_shared.methods import judges

MOST_KNOWN = 10_000
"""Answers in one message. A document with more is sent several times, for some pairs each."""


class Earlier(NamedTuple):
    """What earlier attempts gave for one item."""

    verdicts: list[Verdict]
    is_settled: bool

    @property
    def known(self) -> tuple[Evidence, ...]:
        evidence = {
            (verdict.variant, answer.question, answer.model): Evidence(
                item=verdict.item, variant=verdict.variant, answer=answer
            )
            for verdict in self.verdicts
            for answer in verdict.answers
            if not answer.error
        }
        return tuple(evidence.values())


def still_to_do(
    parts: Iterable[list[Message]], sweep: Sweep, ledger: Ledger
) -> Iterator[list[Message]]:
    """One list for each part, which may be empty."""
    for position, messages in enumerate(parts):
        by_place: dict[int, list[Verdict]] = defaultdict(list)
        for verdict in ledger.verdicts(sweep.id, position):
            by_place[verdict.position[1]].append(verdict)
        remaining: list[Message] = []
        for message in messages:
            if isinstance(message, Document):
                remaining += _retry_document(message, sweep, by_place, ledger)
            elif isinstance(message, Item):
                earlier = _earlier(by_place[message.position[1]], sweep, message.subject.kind)
                if not earlier.is_settled:
                    remaining.append(message.model_copy(update={"known": earlier.known}))
            else:
                remaining.append(message)
        yield remaining


def _earlier(verdicts: list[Verdict], sweep: Sweep, kind: str) -> Earlier:
    final = sum(verdict.status != "failed" for verdict in verdicts)
    return Earlier(verdicts, is_settled=final >= len(judges(sweep, kind)))


def _retry_document(
    document: Document, sweep: Sweep, by_place: dict[int, list[Verdict]], ledger: Ledger
) -> Iterator[Message]:
    items = {
        place: _earlier(verdicts, sweep, "pair" if verdicts[0].a else "report")
        for place, verdicts in by_place.items()
    }
    expected = ledger.part(sweep.id, document.position)
    if expected is None:
        known = {place: earlier.known for place, earlier in items.items()}
        yield document.model_copy(update={"known": known or None})
        return
    places = range(expected.items or expected.verdicts // len(judges(sweep, "pair")))
    settled = [place for place, earlier in items.items() if earlier.is_settled]
    unsettled = sorted(set(places) - set(settled))
    batches = list(_in_batches({p: items[p].known if p in items else () for p in unsettled}))
    graph = ledger.graph(sweep.id, document.position)
    lacks_graph = document.task == GRAPH_TASK and (graph is None or graph.status == "failed")
    # The pair-finder opens the graph only if it is given every pair to ask.
    if lacks_graph and (settled or len(batches) != 1):
        yield GraphOpened.of(document, sweep, expected.events, len(places), expected.note)
        version = {"version": document.version}  # Release 0.2.0 gave verdicts none.
        for verdict in (verdict for place in settled for verdict in items[place].verdicts):
            yield from by_document(verdict.model_copy(update=version))
    for batch in batches:
        done = tuple(place for place in places if place not in batch)
        known = {place: evidence for place, evidence in batch.items() if evidence}
        yield document.model_copy(update={"done": done, "known": known or None})


def _in_batches(
    known: dict[int, tuple[Evidence, ...]],
) -> Iterator[dict[int, tuple[Evidence, ...]]]:
    batch, size = {}, 0
    for place, evidence in known.items():
        batch[place], size = evidence, size + len(evidence)
        if size >= MOST_KNOWN:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
