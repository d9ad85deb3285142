"""Runs the encoder over a document, and marks the pairs that are worth asking the models about."""

from collections.abc import Collection, Sequence
from functools import cache
from hashlib import sha256
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from butfor_services.pair_finder.encoder.folds import DIRECT, HEAD_WITHOUT
from butfor_services.pair_finder.language import why_unreadable
from butfor_services.pair_finder.pairs import Candidate, Found, distance, given_pairs
from butfor_shared.messages import Document, Method, Sweep
from butfor_shared.messages.sweeps import NEED_NO_MODEL

if TYPE_CHECKING:
    from butfor_services.pair_finder.encoder.encoder import Encoder

SHORTEST = 200
"""A shorter text gets the budget of one with this many words."""
NO_SUCH_TOPIC = (
    "--held-out needs an EventStoryLine topic as the document's group; for other text, leave it out"
)


def needs_encoder(methods: Collection[Method], *, has_events: bool) -> bool:
    return not has_events or not NEED_NO_MODEL.isdisjoint(methods)


def weights_digest() -> str:
    files = sorted(Path(__file__).parent.glob("*/weights/*"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def load_models(*, for_reports: bool, for_given_events: bool) -> None:
    """Blocks, so that a model that can't be loaded stops a run before it starts."""
    if for_reports:
        from butfor_services.pair_finder.statements.model import load_reader, load_rereader

        load_reader()
        load_rereader()
    if for_given_events:
        load_encoder()


@cache
def load_encoder() -> "Encoder":
    from butfor_services.pair_finder.encoder.encoder import Encoder

    return Encoder()


def read(document: Document, sweep: Sweep) -> Found:
    """Blocks. Several threads may call it at once."""
    if note := why_unreadable(document.text, document.blocks):
        return Found(given_pairs(document), note=note)
    words = max(SHORTEST, len(document.text.split()))
    budget = ceil(sweep.budget * words / 1000)
    if document.events is None:
        return _read_report(document, sweep, budget)
    is_held_out = document.held_out or sweep.held_out
    head = HEAD_WITHOUT.get(document.group or "") if is_held_out else DIRECT
    if head is None:
        return Found(given_pairs(document), note=NO_SUCH_TOPIC)
    found = Found(_score_given(document, head, document.base_rate or sweep.base_rate))
    if "calibrated" not in sweep.methods or not sweep.models:
        return found
    return found._replace(pairs=_mark(found.pairs, document, sweep, budget))


def _read_report(document: Document, sweep: Sweep, budget: int) -> Found:
    from butfor_services.pair_finder.detection import detect

    found = detect(document)
    if NEED_NO_MODEL.isdisjoint(sweep.methods):
        return found._replace(pairs=sorted(found.pairs, key=_probability, reverse=True)[:budget])
    return found


def _score_given(document: Document, head: str, base_rate: float | None) -> list[Candidate]:
    events, pairs = document.events or (), given_pairs(document)
    if not pairs:
        return []
    places = {event.id: place for place, event in enumerate(events)}
    scores = load_encoder().score(
        document.text,
        [(event.start, event.end) for event in events],
        [(places[pair.a.id], places[pair.b.id]) for pair in pairs],
        head,
        base_rate,
    )
    return [pair._replace(scores=each) for pair, each in zip(pairs, scores, strict=True)]


def _mark(
    pairs: Sequence[Candidate], document: Document, sweep: Sweep, budget: int
) -> list[Candidate]:
    """The budget goes to the closest calls, among those that the models could turn."""
    rule = sweep.calibration.rule_for(document.group)
    close = []
    for place, (a, b, _, scores) in enumerate(pairs):
        assert scores is not None
        lead = rule.before_asking(scores, distance(document.text, a, b)) - rule.cut(scores)
        if lead + rule.reach[0] <= 0 < lead + rule.reach[1]:
            close.append((abs(lead), place, scores))
    marked = list(pairs)
    for _, place, scores in sorted(close)[:budget]:
        marked[place] = pairs[place]._replace(scores=scores.model_copy(update={"ask": True}))
    return marked


def _probability(pair: Candidate) -> float:
    return pair.scores.forward + pair.scores.backward if pair.scores else 0.0
