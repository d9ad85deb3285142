"""A Word file as lines, by way of HTML. Tracked changes are read as accepted.

Converters know a list of elements and silently drop the rest. Here the list is of what is
dropped, so text in a form field, a text box or an element yet to be invented is read.
"""

import email
import email.policy
from collections.abc import Iterator
from html import escape

from lxml import etree

from butfor_services.dataset_producer.files import to_text
from butfor_services.dataset_producer.office_xml import attribute, child, is_on
from butfor_services.dataset_producer.reports import html, word_styles
from butfor_services.dataset_producer.reports.lines import Line
from butfor_services.dataset_producer.reports.ticks import EMPTY, TICKED, box
from butfor_services.dataset_producer.reports.word_package import Package
from butfor_shared.errors import BadInput

# Deleted, moved away, or the settings of what holds them.
UNREAD = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
TABLE_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}
CHARACTERS = {"tab": " ", "ptab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "\u2011"}
WINGDINGS = dict.fromkeys("oprq¨", EMPTY) | dict.fromkeys("xýþü", TICKED)
WINGDINGS_2 = dict.fromkeys("£*", EMPTY) | dict.fromkeys("PQRST", TICKED)
SYMBOL = dict(zip("abdlmpsDW£³®´»·", "αβδλμπσΔΩ≤≥→×≈•", strict=True))  # noqa: RUF001
FONTS = {"Wingdings": WINGDINGS, "Wingdings 2": WINGDINGS_2, "Symbol": SYMBOL}


def read(content: bytes) -> list[Line]:
    try:
        source = _Document(Package(content)).to_html()
    except BadInput:
        raise
    except Exception:  # A damaged file can fail anywhere in the libraries, in any way.
        raise BadInput(
            "it isn't a readable Word file; save it again as .docx, with no password"
        ) from None
    return html.read(source, is_page=False)


class _Document:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = word_styles.Styles(package.related("styles"))
        self._cited: set[tuple[str, str]] = set()

    def to_html(self) -> str:
        (body,) = self._package.main.iterchildren("{*}body")
        return "".join([self._inside(body), *self._notes("footnote"), *self._notes("endnote")])

    def _notes(self, kind: str) -> Iterator[str]:
        for note in self._package.related(f"{kind}s"):
            if (f"{kind}Reference", attribute(note, "id")) in self._cited:
                yield self._inside(note)

    def _inside(self, parent: etree._Element) -> str:
        return "".join(map(self._element, parent))

    def _element(self, node: etree._Element) -> str:
        name = etree.QName(node).localname
        if name in UNREAD or child(child(node, "trPr"), "del") is not None:
            return ""
        if name in CHARACTERS:
            return CHARACTERS[name]
        if name in TABLE_TAGS:
            return f"<{TABLE_TAGS[name]}>{self._inside(node)}</{TABLE_TAGS[name]}>"
        match name:
            case "t":
                return escape(node.text or "")
            case "p":
                return self._paragraph(node)
            case "r":
                return self._run(node)
            case "sym":
                return _symbol(node)
            case "ffData":
                return _form_field(node)
            case "sdt" if (state := child(child(node, "sdtPr"), "checkbox")) is not None:
                return self._with_box(node, is_on(child(state, "checked")))
            case "AlternateContent":  # The same thing, for new programs and for old.
                return next(filter(None, map(self._inside, node)), "")
            case "altChunk":
                return f"<div>{self._embedded(attribute(node, 'id'))}</div>"
            case "relIds":  # SmartArt
                return self._inside(self._package.xml(self._package.target(attribute(node, "dm"))))
            case "footnoteReference" | "endnoteReference":
                self._cited.add((name, attribute(node, "id")))
        return self._inside(node)

    def _paragraph(self, paragraph: etree._Element) -> str:
        tag, level = self._styles.tag(paragraph)
        return f'<{tag} aria-level="{level}">{self._inside(paragraph)}</{tag}>'

    def _run(self, run: etree._Element) -> str:
        switched_on = self._styles.switched_on(run)
        if switched_on & {"strike", "dstrike", "vanish"}:
            return ""
        content = self._inside(run)
        return f"<b>{content}</b>" if "b" in switched_on else content

    def _with_box(self, control: etree._Element, is_ticked: bool) -> str:
        """Its first character draws the box, in whatever font the author chose."""
        for drawn in control.iter("{*}t", "{*}sym"):
            drawn.tag, drawn.text = "t", box(is_ticked) + (drawn.text or "")[1:]
            break
        return self._inside(control)

    def _embedded(self, relationship: str) -> str:
        """Another file, which Word shows in its place."""
        name = self._package.target(relationship)
        content = self._package.read(name)
        if content.startswith(b"PK"):
            return _Document(self._package.embedded(content)).to_html()
        if content.startswith(b"MIME-Version") or name.endswith((".mht", ".mhtml")):
            message = email.message_from_bytes(content, policy=email.policy.default)
            if page := message.get_body(("html",)):
                return str(page.get_content())
        elif name.endswith(".txt"):
            return escape(to_text(content)).replace("\n", "<br>")
        elif (text := to_text(content)).lstrip().startswith("<") or "htm" in name:
            return text
        raise BadInput("it embeds a file that butfor can't read; open it in Word and save it again")


def _symbol(symbol: etree._Element) -> str:
    font, character = attribute(symbol, "font"), chr(int(attribute(symbol, "char"), 16) % 0xF000)
    unknown = " " if "dings" in font else escape(character)
    return FONTS.get(font, {}).get(character, unknown)


def _form_field(field: etree._Element) -> str:
    """The older kind of box or list, whose answer is not in the text."""
    if (state := child(field, "checkBox")) is not None:
        checked = child(state, "checked")
        return box(is_on(child(state, "default") if checked is None else checked))
    if (choices := child(field, "ddList")) is not None:
        entries = [attribute(entry, "val") for entry in choices.iterchildren("{*}listEntry")]
        chosen = attribute(child(choices, "result"), "val")
        place = int(chosen or attribute(child(choices, "default"), "val") or 0)
        return escape("".join(entries[place : place + 1]))
    return ""
