"""Fills the templates. Everything is escaped, and a page's policy lets only its own script run."""

import colorsys
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from butfor.results import formatting

PALETTE = ("#2b83c6", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c", "#9a8f1c")
"""After Okabe and Ito, for colour-blind readers, and with none too dark for a dark page."""
GOLDEN_TURN = 0.381966
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(
    template: str, packages: Sequence[str], scripts: Sequence[str], **values: object
) -> Iterator[str]:
    """The page's lines, made as they are read, since a page may hold thousands of reports.

    Templates and scripts are looked for in each package's `templates` folder.
    """
    loader = ChoiceLoader([PackageLoader(package) for package in packages])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": formatting.number,
        "interval": formatting.interval,
        "colour": colour,
        "download": download,
    }
    script = "\n".join(loader.get_source(environment, name)[0] for name in scripts)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    page = environment.get_template(template)
    return _as_lines(page.generate(script=script, script_digest=digest, **values))


def _as_lines(pieces: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for piece in pieces:
        # Not with +, which would escape the text before a piece of Markup.
        *lines, unfinished = f"{unfinished}{piece}".split("\n")
        yield from lines
    yield unfinished


def colour(place: int) -> str:
    """No two places share one."""
    if place < len(PALETTE):
        return PALETTE[place]
    channels = colorsys.hls_to_rgb(place * GOLDEN_TURN % 1, (0.42, 0.62)[place % 2], 0.7)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def download(content: str, media_type: str) -> str:
    """An address that holds the file. Excel needs a CSV to start with a byte order mark."""
    content = NOT_IN_XML.sub("", content).lstrip() if media_type == "image/svg+xml" else content
    encoded = content.encode("utf-8-sig" if media_type == "text/csv" else "utf-8")
    return f"data:{media_type};base64,{b64encode(encoded).decode()}"
