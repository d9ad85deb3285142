"""Turns the mentions that the encoder found into events, and picks their likelier pairs."""

from dataclasses import replace
from typing import TYPE_CHECKING

from butfor_services.pair_finder.labels import widen
from butfor_services.pair_finder.pairs import Candidate, Found
from butfor_shared.messages import Event, Scores

if TYPE_CHECKING:
    from butfor_services.pair_finder.encoder import Mention, Reading

PAIRS_PER_WORD, FEWEST_PAIRS = 0.4, 400
FAINTEST = 0.25
"""A pair gets a verdict only if its probability is at least this part of the threshold."""


def detect(text: str, reading: "Reading", words: int) -> Found:
    """What the text rules out, only supposes or plans is no event, and so can be no cause."""
    phrases = widen(text, [mention.phrase for mention in reading.events])
    mentions = [replace(m, phrase=p) for m, p in zip(reading.events, phrases, strict=True)]
    # Neighbours that were widened to the same words are one mention.
    distinct = {phrase: place for place, phrase in enumerate(phrases)}.values()
    real = {place for place in distinct if mentions[place].factual > 0.5}
    groups = [[m for m in group if m in real] for group in reading.same_event()]
    groups = sorted(filter(None, groups))
    events = [
        _event(f"e{n}", text, [mentions[m] for m in g]) for n, g in enumerate(groups, start=1)
    ]
    event_of = {mention: place for place, group in enumerate(groups) for mention in group}
    pairs = [
        (a, b)
        for a, b in reading.candidates()
        if a in event_of and b in event_of and event_of[a] != event_of[b]
    ]
    scores = reading.score(pairs)
    best: dict[frozenset[int], int] = {}
    most = max(FEWEST_PAIRS, PAIRS_PER_WORD * words)
    for row in (-scores.sum(axis=1)).argsort(kind="stable").tolist():
        if scores[row].sum() < FAINTEST * reading.threshold or len(best) >= most:
            break
        best.setdefault(frozenset(event_of[mention] for mention in pairs[row]), row)

    def at(mention: int) -> Event:
        """The event, placed at the mention that gives the link its evidence."""
        event, (start, end) = events[event_of[mention]], mentions[mention].span
        return Event(id=event.id, start=start, end=end, label=_label(text, mentions[mention]))

    candidates = [
        Candidate(
            at(pairs[row][0]),
            at(pairs[row][1]),
            scores=Scores(
                forward=scores[row, 0], backward=scores[row, 1], threshold=reading.threshold
            ),
        )
        for row in sorted(best.values(), key=pairs.__getitem__)
    ]
    return Found(candidates, tuple(events))


def _event(name: str, text: str, mentions: list["Mention"]) -> Event:
    """It is named by its first mention of more than a word, since that reads on its own."""
    labels = [_label(text, mention) for mention in mentions]
    label = next((label for label in labels if " " in label), labels[0])
    start, end = mentions[0].span
    phrases = tuple(mention.phrase for mention in mentions)
    fault = round(max(mention.fault for mention in mentions), 4)
    return Event(id=name, start=start, end=end, label=label, mentions=phrases, fault=fault)


def _label(text: str, mention: "Mention") -> str:
    return " ".join(text[slice(*mention.phrase)].split())
