"""Reads the YAML files that users write: categories and corrections."""

from collections import Counter
from pathlib import Path

from pydantic import ValidationError

from butfor_shared.errors import BadInput, explain
from butfor_shared.messages.categories import Category

MOST_CATEGORIES = 100


def read_list(file: Path) -> list[object]:
    """Every value stays text, so that a report named `2024` or `no` is not a number or false."""
    import yaml

    try:
        with file.open("rb") as stream:
            entries = yaml.load(stream, yaml.BaseLoader)
    except OSError as error:
        raise BadInput(f"{file} can't be read: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise BadInput(f"{file} can't be read as YAML: {' '.join(str(error).split())}") from None
    if not isinstance(entries, list | None):
        raise BadInput(f"{file} must be a list: start each entry with a dash")
    return entries or []


def read_categories(given: object) -> tuple[Category, ...]:
    """From a file's path, or from a list. An entry is a name, or has a Category's fields."""
    entries = read_list(Path(given)) if isinstance(given, str | Path) else given
    if not isinstance(entries, list | tuple) or len(entries) > MOST_CATEGORIES:
        raise BadInput(f"give a file, or a list of at most {MOST_CATEGORIES} categories")
    categories = []
    for number, entry in enumerate(entries, start=1):
        try:
            fields = {"name": entry} if isinstance(entry, str) else entry
            categories.append(Category.model_validate(fields))
        except ValidationError as error:
            raise BadInput(*(f"category {number}: {line}" for line in explain(error))) from None
    for name, count in Counter(category.name.casefold() for category in categories).items():
        if count > 1:
            raise BadInput(f"the category {name!r} is listed {count} times")
    return tuple(categories)
