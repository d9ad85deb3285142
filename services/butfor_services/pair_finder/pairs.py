from collections.abc import Iterator, Sequence
from itertools import combinations

from butfor_shared.ids import digest
from butfor_shared.messages import Document, EventPair, Item, Pair, Sweep


def list_pairs(document: Document) -> Sequence[Pair]:
    if document.pairs is not None:
        return document.pairs
    events = sorted(document.events or (), key=lambda event: (event.start, event.end))
    return [Pair(a=a.id, b=b.id) for a, b in combinations(events, 2)]


def to_items(document: Document, pairs: Sequence[Pair], sweep: Sweep, part: str) -> Iterator[Item]:
    text, content = document.text, digest(document.task, document.id, document.text)
    events = {event.id: event for event in document.events or ()}
    for place, pair in enumerate(pairs):
        a, b = events[pair.a], events[pair.b]
        yield Item(
            id=digest(part, pair.a, pair.b),
            case=digest(content, a.start, a.end, b.start, b.end),
            sweep=sweep,
            task=document.task,
            text=text,
            subject=EventPair(
                document=document.id,
                a=a,
                b=b,
                a_text=text[a.start : a.end],
                b_text=text[b.start : b.end],
                distance=len(text[min(a.start, b.start) : max(a.start, b.start)].split()),
                label=pair.label,
                label_cause=pair.cause,
            ),
            position=(document.position, place),
            slices=pair.slices,
            group=document.group,
            meta=document.meta,
        )
