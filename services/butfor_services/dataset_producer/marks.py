"""Events marked in the text as <storm>.

Marks switch detection off, so angle brackets that could be something else are left alone.
"""

import re
from collections.abc import Iterable, Iterator

from butfor_shared.messages import Event

Span = tuple[int, int]

LITERAL = "\ufdd0"
"""Stands for a < in code until the marks are read. Unicode keeps it for such internal use."""
BARE_TAGS = {"html", "head", "body", "p", "br", "hr", "wbr", "img", "b", "i", "u", "div", "span"}
BARE_TAGS |= {"ul", "ol", "li", "dd", "dt", "table", "thead", "tbody", "tr", "td", "th", "pre"}

_WORD = r"[^\W_](?:[^\W_]|[\u0300-\u036f'’-]){0,40}"
_MARK = re.compile(rf"(?<![\w<=/\\@$])<({_WORD}(?: {_WORD}){{0,7}})>(?![\w>=/\\@]|[.:]\w)")
_PLACEHOLDER = re.compile(
    r"""
    (?: ^ (?: nil|null|none|empty|unknown|anonymous|module|lambda|std(?:in|out|err)|pending
            | redacted|removed|omitted|snip|truncated|info|warn|debug|tbd|todo|enter|tab|esc
            | script|link|[a-z] )
      | \b (?: (?:host|user|file)?name|namespace|id|uuid|ip|url|host|port|path|file|dir|pod|node
            | cluster|region|env|service|user|customer|client|patient|company|vendor|account
            | tenant|bucket|token|key|password|secret|version|value|number|date|time|timestamp
            | address|email|string|int|here|redacted )
    ) $ | ^ (?:your|insert) \b | ^ \d+ $ | ^ \w+ \ (?:and|or) \ \w $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LOG_OR_COMMAND = re.compile(
    r"\d:\d\d:\d\d(?!.*[.!?]$)|\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b"
    r"|^\s*\$ |\s--?[a-z][\w-]*\s+<|\w=\S.*\w=\S"
)
_LONGEST_LOG_LINE = 400


def unmark(marked: str) -> tuple[str, list[Span]]:
    """The text without its marks, and where they were. One alone makes no pair, so is no mark."""
    found = list(_marks(marked)) if "<" in marked else []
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


def _marks(text: str) -> Iterator[Span]:
    tags = tags_in(text)
    for line in re.finditer(r".+", text):
        if len(line[0]) <= _LONGEST_LOG_LINE and _LOG_OR_COMMAND.search(line[0]):
            continue
        for mark in _MARK.finditer(text, *line.span()):
            words = mark[1]
            if not (words.lower() in tags or words.isupper() or _PLACEHOLDER.search(words)):
                yield mark.span()
