"""A report in any format -> prose, with the blocks that its file set apart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from butfor_services.dataset_producer.files import to_text
from butfor_services.dataset_producer.reports import jira, layout, plain, ticks
from butfor_services.dataset_producer.reports.lines import Line, Report, join_lines, tidy
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

LARGEST_REPORT = 50 * 2**20
_LIKE_MARKDOWN = re.compile(
    r"\A---\n[\w -]+:|^(?:#{1,6} \w|```|\|[ :]*-{3}|={3,}$)|\*\*\w.{0,80}\*\*", re.MULTILINE
)
_LIKE_HTML = re.compile(r"</(?:p|div|li|td|h[1-6])>|<br ?/?>")
_IMAGE_OR_COLOUR = re.compile(r"data:[\w/+.-]{1,80};base64,[\w+/=]+|\x1b\[[\d;]*m")
# Google Docs saves a comment as a last line, such as "[a]Really?", and an anchor in the text.
_FIRST_COMMENT = re.compile(r"^\[a\]\S", re.MULTILINE)


def from_string(given: str) -> Report:
    """Plain text, unless it has Markdown's headings, fences, tables or bold."""
    text = _prepared(re.sub("\r\n?", "\n", given.removeprefix("\ufeff")), 2 * LONGEST_TEXT)
    text = _without_comments(text)
    if _LIKE_MARKDOWN.search(text, endpos=LONGEST_TEXT) and not jira.is_markup(text):
        return _from_markdown(text, is_typed=True)
    return _from_plain(text)


def from_fields(title: str, fields: Sequence[tuple[str, str]], *, is_jira: bool) -> Report:
    """A tracker's ticket. Each field has a name, which may be empty, and its own markup."""
    from butfor_services.dataset_producer.reports import html, markdown

    lines = [Line(tidy(_prepared(title, LONGEST_TEXT)), "heading", 1)]
    for name, given in fields:
        source = _prepared(given, 2 * LONGEST_TEXT)
        lines.append(Line(name, "heading", 2))
        if is_jira or jira.is_markup(source):
            lines += html.read(jira.to_html(source), is_page=False)
        elif _LIKE_HTML.search(source) and not _LIKE_MARKDOWN.search(source):
            lines += html.read(source, is_page=False)
        else:
            lines += markdown.read(source, is_typed=True)
    return _join(lines)


def _from_plain(source: str) -> Report:
    """What is struck out or unticked becomes spaces, so that offsets still fit the user's text."""
    text, blocks = plain.unwrap(source), layout.find_blocks(source)
    letters = list(text)
    for block in blocks:
        if block.kind == "rejected":
            letters[block.start : block.end] = " " * (block.end - block.start)
    return Report("".join(letters), tuple(block for block in blocks if block.kind != "rejected"))


def _from_markdown(given: str, *, is_typed: bool = False) -> Report:
    from butfor_services.dataset_producer.reports import front_matter, markdown

    fields, source = front_matter.split(_prepared(given, 2 * LONGEST_TEXT))
    return replace(_join(markdown.read(source, is_typed=is_typed)), meta=fields)


def _from_html(content: bytes) -> Report:
    from butfor_services.dataset_producer.reports import html

    return _join(html.read(_prepared(to_text(content), 10 * LONGEST_TEXT)))


def _from_word(content: bytes) -> Report:
    from butfor_services.dataset_producer.reports import word

    return _join(word.read(content))


def _from_pdf(content: bytes) -> Report:
    from butfor_services.dataset_producer.reports import pdf

    return _join(pdf.read(content))


def _join(lines: Sequence[Line]) -> Report:
    return join_lines(ticks.without_unticked(lines))


def _prepared(source: str, longest: int) -> str:
    """Drops what pasting leaves behind, and refuses what would be slow to parse."""
    source = _IMAGE_OR_COLOUR.sub("", source).replace("\xa0", " ")
    if len(source) > longest:
        raise BadInput(
            f"it has {len(source):,} characters; split it into parts with at most "
            f"{LONGEST_TEXT:,} of text"
        )
    return source


def _without_comments(text: str) -> str:
    first = _FIRST_COMMENT.search(text)
    if not first or "[a]" not in text[: first.start()]:
        return text
    names = set(re.findall(r"^\[[a-z]{1,2}\]", text[first.start() :], re.MULTILINE))
    anchors = "|".join(map(re.escape, names))
    return re.sub(anchors, lambda anchor: " " * len(anchor[0]), text[: first.start()])


READERS: dict[str, Callable[[bytes], Report]] = {
    **dict.fromkeys((".txt", ".text", ".rst"), lambda content: from_string(to_text(content))),
    **dict.fromkeys((".md", ".markdown"), lambda content: _from_markdown(to_text(content))),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _from_html),
    ".docx": _from_word,
    ".pdf": _from_pdf,
}
