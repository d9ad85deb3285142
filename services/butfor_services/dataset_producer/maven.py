"""Reads MAVEN-ERE (Wang et al. 2022)."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from butfor_services.dataset_producer import prose
from butfor_shared.errors import BadInput
from butfor_shared.messages import Event, Pair

MOST_MENTIONS = 1_000


def read_document(record: Mapping[str, Any]) -> dict[str, Any] | BadInput:
    """Each mention is an event, and has the relations of the event that it mentions."""
    try:
        return _read(record)
    except BadInput as error:
        return error
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        return BadInput(f'it has "tokens" but isn\'t MAVEN-ERE ({error!r}); give it a "text"')


def _read(record: Mapping[str, Any]) -> dict[str, Any]:
    text, spans = prose.join(record["tokens"])
    remaining = iter(spans)
    sentences = [[next(remaining) for _ in tokens] for tokens in record["tokens"]]
    owners = {m["id"]: event["id"] for event in record.get("events", ()) for m in event["mention"]}
    if (mentions := record.get("event_mentions")) is None:
        mentions = [mention for event in record["events"] for mention in event["mention"]]
    if len(mentions) > MOST_MENTIONS:
        raise BadInput(f"it has {len(mentions):,} mentions, over {MOST_MENTIONS:,}; split it")
    events = sorted((_event(m, sentences) for m in mentions), key=lambda e: (e.start, e.end))
    fields = {"id": record["id"], "text": text, "events": events}
    if "causal_relations" not in record:
        return fields
    links = {(a, b) for related in record["causal_relations"].values() for a, b in related}
    pairs = [_label(a.id, b.id, owners, links) for a, b in combinations(events, 2)]
    return fields | {"pairs": pairs}


def _event(mention: Mapping[str, Any], sentences: list[list[tuple[int, int]]]) -> Event:
    tokens, (first, stop) = sentences[mention["sent_id"]], mention["offset"]
    return Event(id=mention["id"], start=tokens[first][0], end=tokens[stop - 1][1])


def _label(a: str, b: str, owners: Mapping[str, str], links: set[tuple[str, str]]) -> Pair:
    causes = [x for x, y in ((a, b), (b, a)) if (owners[x], owners[y]) in links]
    return Pair(a=a, b=b, causal=bool(causes), cause=causes[0] if len(causes) == 1 else None)
