"""Which elements of a page are unseen, struck out or bold, by its style sheets and ours."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

Style = dict[str, str]

PROPERTIES = {"display", "text-decoration", "text-decoration-line", "font-weight"}

DEFAULTS = r"""
b, strong, th, dt, legend, summary { font-weight: bold }
del, s, strike { text-decoration: line-through }
[hidden], dialog:not([open]) { display: none }
"""

NO_PART_OF_A_REPORT = r"""
/* Never shown */
title, script, style, noscript, template, datalist, desc, metadata,

/* A site's furniture */
nav, [role=navigation], button:not([aria-expanded]), .headerlink,

/* Reviewers' comments, as word processors, Pandoc, Confluence and blogs export them */
a[href^="#cmnt"], div:has(> p:has(> a[href^="#cmnt_ref"])),
[style*="mso-element:comment"], .MsoCommentReference, .msocomanchor, .MsoCommentText,
comment, .comment-start, [role=comment],
#comments-section, .pageSection:has(> .pageSectionHeader > #comments),
.comments-area, .comment-list,

/* The settings of Confluence's macros, and its templates' instructions */
ac\:parameter:not([ac\:name=title]):not([ac\:name=key]), ac\:placeholder,
ac\:task-id, ac\:task-uuid, ac\:adf-attribute, ac\:adf-content + ac\:adf-fallback

{ display: none }
"""

FOLDED = r"""
/* A reader can open these with a click. */
.expand-content, .collapse, .tab-pane, [role=tabpanel], .mw-collapsible-content,
[hidden=until-found],

/* Pages hide this until a script has run. */
body

{ display: block }
"""


class Styles:
    def __init__(self, sheets: Iterable[str]) -> None:
        self._page = _compile("\n".join(sheets))

    def of(self, element: ElementWrapper) -> Style:
        """The element's own properties, without those that it inherits."""
        defaults, overrides = _built_in()
        inline = element.etree_element.get("style")
        return (
            _matched(defaults, element)
            | _matched(self._page, element)
            | (_declarations(inline) if inline else {})
            | _matched(overrides, element)
        )


def is_unread(style: Style) -> bool:
    return style.get("display") == "none" or "line-through" in style.get("text-decoration", "")


def is_bold(style: Style, inherited: bool) -> bool:
    if "font-weight" not in style:
        return inherited
    return style["font-weight"] in {"bold", "bolder", "600", "700", "800", "900"}


@cache
def _built_in() -> tuple[Matcher, Matcher]:
    return _compile(DEFAULTS), _compile(NO_PART_OF_A_REPORT + FOLDED)


def _matched(matcher: Matcher, element: ElementWrapper) -> Style:
    """Matches come in the order of the cascade, so that the last one wins."""
    style: Style = {}
    for _, _, pseudo_element, declared in matcher.match(element):
        if not pseudo_element:
            style |= declared
    return style


def _compile(sheet: str) -> Matcher:
    """Rules under @media are left out, so that what any screen shows is read."""
    matcher = Matcher()
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule" or not (declared := _declarations(rule.content)):
            continue
        if "~" in rule.prelude:  # Matching it would look at every earlier sibling.
            continue
        with suppress(SelectorError):  # A browser ignores such a rule too.
            for selector in compile_selector_list(rule.prelude):
                matcher.add_selector(selector, declared)
    return matcher


def _declarations(source: object) -> Style:
    return {
        found.lower_name.removesuffix("-line"): tinycss2.serialize(found.value).strip().lower()
        for found in tinycss2.parse_blocks_contents(source)
        if found.type == "declaration" and found.lower_name in PROPERTIES
    }
