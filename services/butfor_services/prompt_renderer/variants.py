"""Reads a researcher's own templates, and checks them before any model is called."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from jinja2 import TemplateError

from butfor_services.prompt_renderer.templating import BUILT_IN, OWN_NAMES, built_in, fill
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.messages import Variant

PAIR_VALUES = {"a": "a", "b": "b", "where": "where"}
SCENARIO_VALUES = {"cause": "cause", "outcome": "outcome", "setting": "setting", "published": ""}
VALUES: dict[str, dict[str, object]] = {
    "adversarial": {**PAIR_VALUES, "label": True},
    "headline": {"persona": "journalist"},
    "summary": {},
}


def template_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.txt"))


def built_in_digest() -> str:
    return digest(*map(built_in, template_names()))


def folder_digest(folder: str) -> str:
    """Templates in a folder count only in the ids of the sweeps that use them."""
    paths = sorted((BUILT_IN / folder).glob("*.txt"))
    return digest(*(built_in(f"{folder}/{path.stem}") for path in paths))


def read_variants(folders: Sequence[Path]) -> tuple[Variant, ...]:
    """The built-in templates, then a variant named after each folder."""
    variants, problems = [Variant()], []
    for folder in folders:
        paths = sorted(path for path in folder.glob("[!.]*") if path.suffix not in {".md", ""})
        try:
            templates = {path.stem: path.read_text(encoding="utf-8-sig") for path in paths}
        except (OSError, UnicodeError) as error:
            problems.append(f"--prompts {folder}: a file can't be read as UTF-8 ({error})")
            continue
        variant = Variant(name=folder.resolve().name, templates=templates)
        if not templates:
            problems.append(f"--prompts {folder}: no templates there; add one such as direct.txt")
        if any(other.name == variant.name for other in variants):
            problems.append(f"--prompts {folder}: the name {variant.name!r} is taken; rename it")
        problems += [
            f"{path}: {problem}" for path in paths for problem in _check(path.stem, variant)
        ]
        variants.append(variant)
    if problems:
        raise BadInput(*problems)
    return tuple(variants)


def _check(name: str, variant: Variant) -> Iterator[str]:
    names = [*template_names(), *OWN_NAMES.values()]
    if name not in names:
        yield f"no template has this name; use one of {', '.join(names)}"
        return
    is_scenario = name.startswith(("contingency", "superstition"))
    values = VALUES.get(name, SCENARIO_VALUES if is_scenario else PAIR_VALUES)
    try:
        if not variant.templates[name] or not fill(name, variant, "text", (), **values).passage:
            yield "it must show {{ passage }}, with no filter"
    except TemplateError as error:
        line = f"line {error.lineno}: " if hasattr(error, "lineno") else ""
        yield f"{line}{error}; it may use {', '.join(['passage', *values])}"
