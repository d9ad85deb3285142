"""Fills the built-in templates, or a researcher's own."""

from functools import cache, lru_cache
from pathlib import Path

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from butfor_shared.messages import Variant, Wording

BUILT_IN = Path(__file__).parent / "templates"
OWN_NAMES = {"summary/plain": "summary"}
"""What a researcher calls the templates that are kept in folders and may be replaced."""
# Stands in for the passage, so that the prompt can be split around it afterwards.
PASSAGE = "\0passage\0"

# A sweep's templates may come from anyone who can publish to the documents topic.
_environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
_environment.globals.clear()


def fill(
    name: str,
    variant: Variant,
    passage: str,
    focus: tuple[tuple[int, int], ...] = (),
    **values: object,
) -> Wording:
    source = variant.templates.get(OWN_NAMES.get(name, name)) or built_in(name)
    lead, found, question = _compile(source).render(passage=PASSAGE, **values).partition(PASSAGE)
    if not found:
        return Wording(question=lead)
    question = question.replace(PASSAGE, passage)
    return Wording(lead=lead, passage=passage, question=question, focus=focus)


@cache
def built_in(name: str) -> str:
    return (BUILT_IN / f"{name}.txt").read_text(encoding="utf-8")


@lru_cache(maxsize=256)
def _compile(source: str) -> Template:
    template = _environment.from_string(source)
    template.globals = {}  # Jinja would copy an empty ChainMap, slowly, for every prompt.
    return template
