"""Markdown as lines, by way of HTML."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from butfor_services.dataset_producer.reports import html, plain
from butfor_services.dataset_producer.reports.lines import BULLET, Line, is_typed_title
from butfor_shared.errors import BadInput

DEEPEST = 100
"""The parser drops what is nested further. A level of a list counts as two."""

_FIELD_OR_TIME = re.compile(r"[\s*_]*(?:\[?\d+[:/-]\d|[A-Z][\w ]{0,20}[*_]*:[*_]*\s)")
_OPENS_ENTRY = re.compile(rf"\s*(?:{BULLET.pattern}|\*\*[A-Z][^*]{{0,40}}(?::\*\*|\*\*:|\*\*\s*$))")
_ALL_BOLD = re.compile(r"\s*\*\*[A-Z][^*]{0,80}\*\*:?\s*")
_FOOTNOTE = re.compile(r"^\[(?=\^[^\]]{1,30}\]:)", re.MULTILINE)
# CriticMarkup's comments, deletions and insertions, and Obsidian's comments.
_REVIEW = re.compile(
    r"\{>>[^{}]*<<\}|\{--[^{}]*--\}|\{~~[^{}~]*~>(?P<new>[^{}]*)~~\}"
    r"|\{(?:\+\+|==)(?P<kept>[^{}]*)(?:\+\+|==)\}|(?<!\S)%%[^%`]*%%(?!\S)"
)
_ONE_TILDE = re.compile(r"(?<!\S)~(?=[^\W\d])[^~]+(?<=\S)~(?![\w~/])")


def read(source: str, *, is_typed: bool = False) -> list[Line]:
    """Typed text only looks like Markdown: an indent isn't code, and a short line ends there."""
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).enable(["table", "strikethrough"])
    if is_typed:
        parser.disable("code")
    parser.core.ruler.before("inline", "one_tilde", _strike_with_one_tilde)
    parser.core.ruler.push("entries", partial(_keep_entries_apart, is_typed=is_typed))
    source = _REVIEW.sub(lambda mark: mark["new"] or mark["kept"] or "", source)
    source = _FOOTNOTE.sub(r"\n\\[", source)  # It would be taken for a link's target.
    references: dict[str, Any] = {}
    tokens = parser.parse(source, references)
    if any(token.level >= DEEPEST - 1 for token in tokens):
        raise BadInput(html.TOO_DEEP)
    return html.read(parser.renderer.render(tokens, parser.options, references), is_page=False)


def _strike_with_one_tilde(state: StateCore) -> None:
    """GitHub and Slack strike out ~these words~ too."""
    for block in state.tokens:
        if block.type == "inline":
            block.content = _ONE_TILDE.sub(r"~\g<0>~", block.content)


def _keep_entries_apart(state: StateCore, is_typed: bool) -> None:
    """Lines that begin with bullets, times or fields' names are a list, not a wrapped paragraph."""
    for block in state.tokens:
        lines = block.content.split("\n")
        breaks = _breaks(block.children or ())
        is_list = all(map(_FIELD_OR_TIME.match, lines))
        if not is_list and len(breaks) != len(lines) - 1:
            continue  # A line ends inside code or a link.
        is_unwrapped = is_typed and max(map(len, lines)) not in plain.WRAP_WIDTHS
        for token, line, after in zip(breaks, lines, lines[1:], strict=False):
            is_apart = _OPENS_ENTRY.match(after) or _ALL_BOLD.fullmatch(line)
            is_ended = is_typed and after[:1].isupper() and (is_unwrapped or is_typed_title(line))
            if is_list or is_apart or is_ended:
                token.type = "hardbreak"


def _breaks(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.type in {"softbreak", "hardbreak"}]
