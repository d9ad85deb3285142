"""A report in any format -> prose: a paragraph, heading, list item or table row to a line."""

import re
from collections.abc import Callable

from butfor_services.dataset_producer.files import to_text
from butfor_services.dataset_producer.reports import plain
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

LARGEST_REPORT = 50 * 2**20
_LIKE_MARKDOWN = re.compile(
    r"^(?:#{1,6} \w|```|\|[ :]*-{3}|={3,}$)|\*\*\w.{0,80}\*\*", re.MULTILINE
)
_IMAGE_OR_COLOUR = re.compile(r"data:[\w/+.-]{1,80};base64,[\w+/=]+|\x1b\[[\d;]*m")


def from_string(given: str) -> str:
    """Plain text, unless it has Markdown's headings, fences, tables or bold."""
    text = _prepared(re.sub("\r\n?", "\n", given.removeprefix("\ufeff")), 2 * LONGEST_TEXT)
    if _LIKE_MARKDOWN.search(text, endpos=LONGEST_TEXT):
        return _from_markdown(text)
    return plain.unwrap(text)


def _from_markdown(source: str) -> str:
    from butfor_services.dataset_producer.reports import markdown

    return markdown.to_prose(_prepared(source, 2 * LONGEST_TEXT))


def _from_html(content: bytes) -> str:
    from butfor_services.dataset_producer.reports import html

    return html.to_prose(_prepared(to_text(content), 10 * LONGEST_TEXT))


def _from_word(content: bytes) -> str:
    from butfor_services.dataset_producer.reports import word

    return word.to_prose(content)


def _from_pdf(content: bytes) -> str:
    from butfor_services.dataset_producer.reports import pdf

    return pdf.to_prose(content)


def _prepared(source: str, longest: int) -> str:
    """Drops what pasting leaves behind, and refuses what would be slow to parse."""
    source = _IMAGE_OR_COLOUR.sub("", source).replace("\xa0", " ")
    if len(source) > longest:
        raise BadInput(
            f"it has {len(source):,} characters; split it into parts with at most "
            f"{LONGEST_TEXT:,} of text"
        )
    return source


READERS: dict[str, Callable[[bytes], str]] = {
    **dict.fromkeys((".txt", ".text", ".rst"), lambda content: from_string(to_text(content))),
    **dict.fromkeys((".md", ".markdown"), lambda content: _from_markdown(to_text(content))),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _from_html),
    ".docx": _from_word,
    ".pdf": _from_pdf,
}
