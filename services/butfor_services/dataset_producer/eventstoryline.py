"""Reads EventStoryLine 0.9 (Caselli and Vossen 2017, CC BY 3.0)."""

from dataclasses import dataclass
from itertools import combinations, groupby
from pathlib import Path
from xml.etree import ElementTree

from butfor_services.dataset_producer import prose
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Event, Pair

ANNOTATED = Path("annotated_data/v0.9")
GOLD = Path("evaluation_format/full_corpus/v0.9/event_mentions_extended")


class Article(Document):
    """A document with the corpus's own token counts, on which the structure suites are cut."""

    tokens: int
    event_tokens: dict[str, int]


@dataclass(frozen=True)
class Mention:
    event: Event
    token_ids: str
    sentence: str
    first_token: int


def read_corpus(data: Path) -> list[Article]:
    """Every document, with all of its pairs labelled. Its group is its topic."""
    root = data / "eventstoryline"
    paths = sorted((root / ANNOTATED).glob("*/*.xml"))
    if not paths:
        raise BadInput(f"{root / ANNOTATED} holds no documents; run `butfor data fetch`")
    return [read_article(path) for path in paths]


def read_article(path: Path) -> Article:
    """The gold links are looked for where the corpus keeps them."""
    name, topic = path.name.partition(".")[0], path.parent.name
    try:
        xml = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise BadInput(f"{path}: broken XML ({error}); fetch the corpus again") from None
    text, mentions = _read_mentions(xml)
    causes = _read_links(path.parent / "../../.." / GOLD / topic / f"{name}.tab", mentions)
    return Article(
        id=name,
        text=text,
        events=tuple(mention.event for mention in mentions),
        pairs=tuple(_label(a, b, causes) for a, b in combinations(mentions, 2)),
        group=topic,
        tokens=len(xml.findall("token")),
        event_tokens={mention.event.id: mention.first_token for mention in mentions},
    )


def _read_mentions(xml: ElementTree.Element) -> tuple[str, list[Mention]]:
    # Sentence 0 is the article's URL.
    tokens = [token for token in xml.iter("token") if token.get("sentence") != "0"]
    sentences = groupby(tokens, key=lambda token: token.get("sentence"))
    text, spans = prose.join([[(t.text or "").strip() for t in ts] for _, ts in sentences])
    index = {token.attrib["t_id"]: place for place, token in enumerate(tokens)}
    mentions = []
    for markable in xml.iterfind("Markables/*"):
        ids = [anchor.attrib["t_id"] for anchor in markable]
        if ids and markable.tag.startswith(("ACTION_", "NEG_ACTION_")):
            first, last = index[ids[0]], index[ids[-1]]
            start, end = spans[first][0], spans[last][1]
            words = text[start:end]
            if unquoted := words.strip("\"'"):
                start += words.index(unquoted)
                end = start + len(unquoted)
            event = Event(id=f"e{markable.attrib['m_id']}", start=start, end=end)
            mentions.append(Mention(event, "_".join(ids), tokens[first].attrib["sentence"], first))
    return text, sorted(mentions, key=lambda mention: (mention.event.start, mention.event.end))


def _read_links(path: Path, mentions: list[Mention]) -> dict[frozenset[str], str | None]:
    """Each causal pair's cause, where the corpus gives one. Five documents have no links."""
    if not path.exists():
        return {}
    events = {mention.token_ids: mention.event.id for mention in mentions}
    causes = {}
    for line in path.read_text().splitlines():
        first, second, kind = line.split()
        a, b = events[first], events[second]
        causes[frozenset((a, b))] = {"PRECONDITION": a, "FALLING_ACTION": b}.get(kind)
    return causes


def _label(a: Mention, b: Mention, causes: dict[frozenset[str], str | None]) -> Pair:
    ends = frozenset((a.event.id, b.event.id))
    reach = "same-sentence" if a.sentence == b.sentence else "cross-sentence"
    return Pair(
        a=a.event.id,
        b=b.event.id,
        causal=ends in causes,
        cause=causes.get(ends),
        slices={"eventstoryline": reach},
    )
