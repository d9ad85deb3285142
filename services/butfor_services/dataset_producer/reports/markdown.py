"""Markdown as prose, by way of HTML."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from butfor_services.dataset_producer.reports import html

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n[\w-]+ *[:=].*?\n\1 *\n", re.DOTALL)
_FIELD_OR_TIME = re.compile(r"[\s*_]*(?:\[?\d+[:/-]\d|[A-Z][\w ]{0,20}[*_]*:[*_]*\s)")


def to_prose(source: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.core.ruler.push("entries", _keep_entries_apart)
    return html.to_prose(parser.render(_FRONT_MATTER.sub("", source)), is_page=False)


def _keep_entries_apart(state: StateCore) -> None:
    """Lines that all begin with a time or a field's name are a list, not a wrapped paragraph."""
    for block in state.tokens:
        if block.children and all(map(_FIELD_OR_TIME.match, block.content.split("\n"))):
            for token in block.children:
                token.type = "hardbreak" if token.type == "softbreak" else token.type
