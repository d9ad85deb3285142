"""The item that puts a raw report, whole, to the models."""

from butfor_services.pair_finder.pairs import Found
from butfor_shared.ids import digest
from butfor_shared.messages import Document, Item, Sweep
from butfor_shared.messages.proposals import Report
from butfor_shared.methods import judges


def report_items(document: Document, found: Found, sweep: Sweep, part: str) -> list[Item]:
    """One, which comes after the document's pairs, or none if no model is to read it."""
    if document.events is not None or found.note or not judges(sweep, "report"):
        return []
    place = len(found.pairs)
    item = Item(
        id=digest(part, "report"),
        case=digest(document.task, document.id, document.text),
        sweep=sweep,
        task=document.task,
        text=document.text,
        subject=Report(document=document.id, version=document.version, events=found.events),
        position=(document.position, place),
        group=document.group,
        meta=document.meta,
        known=(document.known or {}).get(place, ()),
    )
    return [item]
