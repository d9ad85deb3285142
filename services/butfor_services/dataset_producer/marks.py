"""Events marked in the text as <storm>. Brackets are read so only on request."""

import re
from collections.abc import Iterable

from butfor_shared.messages import Event
from butfor_shared.sentences import Span

LITERAL = "\ufdd0"
"""Stands for a < in code until the marks are read. Unicode keeps it for such internal use."""
BARE_TAGS = {"html", "head", "body", "p", "br", "hr", "wbr", "img", "b", "i", "u", "div", "span"}
BARE_TAGS |= {"ul", "ol", "li", "dd", "dt", "table", "thead", "tbody", "tr", "td", "th", "pre"}

_WORD = r"[^\W_](?:[^\W_]|[\u0300-\u036f'’-]){0,40}"
_MARK = re.compile(rf"(?<![\w<=/\\@$])<({_WORD}(?: {_WORD}){{0,7}})>(?![\w>=/\\@]|[.:]\w)")


def unmark(marked: str) -> tuple[str, list[Span]]:
    """The text without its marks, and where they were. One alone makes no pair, so is no mark."""
    tags = tags_in(marked)
    found = [mark.span() for mark in _MARK.finditer(marked) if mark[1].lower() not in tags]
    pieces, spans, done = [], [], 0
    for count, (start, end) in enumerate(found if len(found) > 1 else []):
        pieces += [marked[done:start], marked[start + 1 : end - 1]]
        spans.append((start - 2 * count, end - 2 * count - 2))
        done = end
    return "".join([*pieces, marked[done:]]).replace(LITERAL, "<"), spans


def as_events(spans: Iterable[Span]) -> list[Event]:
    """Numbered from e1, in the order of the text."""
    numbered = enumerate(sorted(spans), start=1)
    return [Event(id=f"e{number}", start=start, end=end) for number, (start, end) in numbered]


def tags_in(text: str) -> set[str]:
    """A name is HTML if it is closed somewhere, since <strike> and <search> are also events."""
    return BARE_TAGS | {name.lower() for name in re.findall(r"</([\w:-]+)", text)}
