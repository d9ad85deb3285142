"""Runs the encoder over a document, and marks the pairs that are worth asking the models about."""

import logging
from collections.abc import Collection, Sequence
from functools import cache
from hashlib import sha256
from itertools import compress
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from butfor_services.pair_finder.language import why_unreadable
from butfor_services.pair_finder.pairs import Candidate, Found, distance, given_pairs
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Method, Scores, Sweep
from butfor_shared.messages.sweeps import NEED_NO_MODEL
from butfor_shared.suites import STRUCTURE, eventstoryline_topic

if TYPE_CHECKING:
    from butfor_services.pair_finder.encoder import Encoder

log = logging.getLogger("butfor")

SHORTEST = 200
"""A shorter text gets the budget of one with this many words."""


def needs_encoder(methods: Collection[Method], *, has_events: bool) -> bool:
    return not has_events or not NEED_NO_MODEL.isdisjoint(methods)


def weights_digest() -> str:
    files = sorted(Path(__file__).parent.glob("*/weights/*"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def load_models(*, for_reports: bool, for_given_events: bool) -> None:
    """Blocks, so that a model that can't be loaded stops a run before it starts."""
    if for_reports:
        from butfor_services.pair_finder.statements.model import load_reader

        load_reader()
    if for_given_events:
        load_encoder()


@cache
def load_encoder() -> "Encoder":
    log.info("Loading the encoder, which is downloaded on first use")
    try:
        from butfor_services.pair_finder.encoder import Encoder

        return Encoder()
    except Exception as error:  # The hub's client and the files' readers share no kind of error.
        reason = " ".join(str(error).split())[:300]
        raise BadInput(f"the encoder can't be loaded: {reason}") from None


def read(document: Document, sweep: Sweep) -> Found:
    """Blocks. EventStoryLine's documents get weights that were never fitted on their topic."""
    if note := why_unreadable(document.text, document.blocks):
        return Found(given_pairs(document), note=note)
    words = max(SHORTEST, len(document.text.split()))
    budget = ceil(sweep.budget * words / 1000)
    topic = eventstoryline_topic(document.id, document.group)
    if document.events is None:
        return _read_report(document, sweep, budget)
    found = Found(_score_given(document, topic))
    if "calibrated" not in sweep.methods or not sweep.models:
        return found
    return found._replace(pairs=_mark(found.pairs, document, sweep, budget))


def _read_report(document: Document, sweep: Sweep, budget: int) -> Found:
    from butfor_services.pair_finder.detection import detect

    found = detect(document)
    if NEED_NO_MODEL.isdisjoint(sweep.methods):
        return found._replace(pairs=sorted(found.pairs, key=_probability, reverse=True)[:budget])
    return found


def _score_given(document: Document, topic: str | None) -> list[Candidate]:
    events, pairs = document.events or (), given_pairs(document)
    if not pairs:
        return []
    reading = load_encoder().read(document.text, [(e.start, e.end) for e in events], topic)
    places = {event.id: place for place, event in enumerate(events)}
    indices = [(places[pair.a.id], places[pair.b.id]) for pair in pairs]
    balanced = [bool(pair.given and pair.given.slices.keys() & STRUCTURE) for pair in pairs]
    pivots = iter(reading.pivots(list(compress(indices, balanced))).tolist())
    scored = []
    for pair, (ab, ba), half in zip(pairs, reading.score(indices).tolist(), balanced, strict=True):
        threshold = next(pivots) if half else reading.threshold
        scores = Scores(forward=ab, backward=ba, threshold=threshold, balanced=half)
        scored.append(pair._replace(scores=scores))
    return scored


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
