"""Jira's wiki markup, which its exports keep in their cells, as HTML."""

import re
from html import escape

STRUCK = re.compile(r"(?<![^\s(*_])-(?=[^\s\d-])(?:[^\n-]|(?<=\w)-(?=\w))+(?<=\S)-(?![\w-])")
_SIGNS = re.compile(r"^h[1-6]\. |\{(?:code|noformat|panel|quote|color)[:}]|\[~[\w:]", re.MULTILINE)
_CODE = re.compile(r"\{(code|noformat)(?::[^{}]*)?\}((?:(?!\{\1).)*)\{\1\}", re.DOTALL)
_INLINE = [
    (re.compile(pattern), html)
    for pattern, html in [
        (r"\{([-*_+])\}", r"\1"),
        (r"\{\{([^{}]+)\}\}", r"<code>\1</code>"),
        (r"\{panel:[^{}]{0,200}?title=([^{}|]+)[^{}]*\}", r"<h3>\1</h3>"),
        (r"\{(?:panel|quote|color|anchor)(?::[^{}]*)?\}", ""),
        (r"!(?=\S)[^!|]+\.\w{3,4}(?:\|[^!]*)?!", ""),
        (r"\[~accountid:[^\[\]]*\]", "a user"),
        (r"\[[~^]([^\[\]]+)\]", r"\1"),
        (r"\[([^\[\]|]+)\|[^\[\]]+\]", r"\1"),
        (STRUCK.pattern, ""),
        (r"(?<![\w*])\*(?=\S)([^*]+)(?<=\S)\*(?![\w*])", r"<b>\1</b>"),
        (r"(?<![\w+])([_+])(?=\w)([^_+]+)(?<=\S)\1(?![\w+])", r"\2"),
        (r"\\\\", "<br>"),
    ]
]


def is_markup(text: str) -> bool:
    return bool(_SIGNS.search(text))


def to_html(source: str) -> str:
    parts: list[str] = []
    done = 0
    for code in _CODE.finditer(source):
        parts += map(_line, source[done : code.start()].split("\n"))
        parts.append(f"<pre><code>{escape(code[2])}</code></pre>")
        done = code.end()
    return "".join([*parts, *map(_line, source[done:].split("\n"))])


def _line(source: str) -> str:
    line = escape(source.strip(), quote=False).removeprefix("bq. ")
    if heading := re.match(r"h([1-6])\. ", line):
        return f"<h{heading[1]}>{_inline(line[heading.end() :])}</h{heading[1]}>"
    if item := re.match(r"([*#]+|-) ", line):
        return f'<li aria-level="{len(item[1])}">{_inline(line[item.end() :])}</li>'
    if line.startswith("|"):
        cells = "".join(f"<td>{cell}</td>" for cell in _inline(line).split("|"))
        return f"<table><tr>{cells}</tr></table>"
    return "<hr>" if line == "----" else f"<p>{_inline(line)}</p>"


def _inline(text: str) -> str:
    for pattern, html in _INLINE:
        text = pattern.sub(html, text)
    return text
