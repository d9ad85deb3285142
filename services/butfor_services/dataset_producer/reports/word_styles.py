"""What Word's styles and direct formatting make of a paragraph or a run."""

import re
from collections.abc import Iterable

from lxml import etree

from butfor_services.dataset_producer.office_xml import attribute, child, is_on

Element = etree._Element
SWITCHES = ("b", "strike", "dstrike", "vanish")
BODY_TEXT = 9
"""The outline level of what is no heading."""


class Styles:
    def __init__(self, styles: Iterable[Element]) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._by_id.pop("", None)

    def tag(self, paragraph: Element) -> tuple[str, int]:
        """Its HTML element and level. Built-in styles have English names in every language."""
        styles = self._chain(child(child(paragraph, "pPr"), "pStyle"))
        names = "\n".join(attribute(child(style, "name"), "val").lower() for style in styles)
        outline = _setting([paragraph, *styles], "pPr", "outlineLvl")
        numbering = _setting([paragraph, *styles], "pPr", "numPr")
        if heading := re.search(r"^(?:heading ([1-9])|title)$", names, re.MULTILINE):
            return "h1", int(heading[1] or 1)
        if outline is not None and (level := int(attribute(outline, "val"))) < BODY_TEXT:
            return "h1", level + 1
        if re.search(r"^(?:caption$|toc \d)", names, re.MULTILINE):
            return "figcaption", 0
        if re.search(r"\bcode\b|preformatted", names):
            return "pre", 0
        if listed := re.search(r"^list (?:bullet|number)(?: (\d))?", names, re.MULTILINE):
            return "li", max(int(listed[1] or 1), _depth(numbering))
        if attribute(child(numbering, "numId"), "val") not in {"", "0"}:
            return "li", _depth(numbering)
        return "p", 0

    def switched_on(self, run: Element) -> set[str]:
        paragraph = next(run.iterancestors("{*}p"), None)
        sources = [
            run,
            *self._chain(child(child(run, "rPr"), "rStyle")),
            *self._chain(child(child(paragraph, "pPr"), "pStyle")),
        ]
        return {name for name in SWITCHES if is_on(_setting(sources, "rPr", name))}

    def _chain(self, reference: Element | None) -> list[Element]:
        """A style, then those that it is based on."""
        chain: list[Element] = []
        while (style := self._by_id.get(attribute(reference, "val"))) is not None:
            if style in chain:
                break
            chain.append(style)
            reference = child(style, "basedOn")
        return chain


def _setting(sources: list[Element], group: str, name: str) -> Element | None:
    """The first source that has the setting decides."""
    settings = (child(child(source, group), name) for source in sources)
    return next((setting for setting in settings if setting is not None), None)


def _depth(numbering: Element | None) -> int:
    return int(attribute(child(numbering, "ilvl"), "val") or 0) + 1
