"""Classifies a file of headlines, and compares the result with labels."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from butfor_services.dataset_producer.files import read_bytes, to_text
from butfor_services.dataset_producer.formats import SUFFIXES
from butfor_services.dataset_producer.tables import TABLE_SUFFIXES, read_table
from butfor_services.pair_finder.language import why_unreadable
from butfor_shared.claims import classify_all
from butfor_shared.errors import BadInput
from butfor_shared.messages import Claim
from butfor_shared.messages.verdicts import CLAIMS

PLAIN_TEXT = {".txt", ".text", ".rst", ".md", ".markdown"}
COLUMNS = ("headline", "sentence", "text", "headlines", "title", "titles")
# The numbers are those of Yu, Li and Wang (2019).
LABELS: dict[str, Claim] = {claim: claim for claim in CLAIMS} | {
    "0": "none",
    "1": "direct",
    "2": "conditional",
    "3": "correlational",
    "no claim": "none",
    "direct causal": "direct",
    "conditional causal": "conditional",
}


def classify_file(path: Path) -> tuple[list[list[str]], list[tuple[Claim, Claim]]]:
    """The table with a `claim` column added, and each (label, claim) where there is a label."""
    try:
        header, rows = _read(path)
    except BadInput as error:
        raise BadInput(*(f"{path}: {problem}" for problem in error.problems)) from None
    names = [name.strip().lower() for name in header]
    if "claim" in names:
        raise BadInput(f"{path}: it already has a column `claim`; rename that to `label`")
    text = next(names.index(name) for name in COLUMNS if name in names)
    labels = _labels(path, names, rows)
    distinct = list(dict.fromkeys(row[text] for _, row in rows if row[text].strip()))
    if problem := why_unreadable("\n\n".join(distinct)):
        raise BadInput(f"{path}: {problem}")
    claims = dict(zip(distinct, classify_all(distinct), strict=True))
    output, labelled = [[*header, "claim"]], []
    for number, row in rows:
        output.append([*row, claims.get(row[text], "")])
        if number in labels and row[text] in claims:
            labelled.append((labels[number], claims[row[text]]))
    return output, labelled


def _labels(path: Path, names: list[str], rows: list[tuple[int, list[str]]]) -> dict[int, Claim]:
    """By row number."""
    if "label" not in names:
        return {}
    given = {number: row[names.index("label")].strip().lower() for number, row in rows}
    if problems := [
        f"{path}:{number}: label {label!r} is not one of {', '.join(CLAIMS)}"
        for number, label in given.items()
        if label and label not in LABELS
    ]:
        raise BadInput(*problems)
    return {number: LABELS[label] for number, label in given.items() if label}


def cohens_kappa(pairs: Sequence[tuple[Claim, Claim]]) -> float | None:
    """None if both sides use one and the same class, since chance then explains everything."""
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    agreed = sum(a == b for a, b in pairs) / len(pairs)
    by_chance = sum(first[claim] * second[claim] for claim in CLAIMS) / len(pairs) ** 2
    return (agreed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def agreement(pairs: Sequence[tuple[Claim, Claim]]) -> str:
    counts, kappa = Counter(pairs), cohens_kappa(pairs)
    matrix = [["label \\ claim", *CLAIMS]]
    matrix += [[a, *(str(counts[a, b]) for b in CLAIMS)] for a in CLAIMS]
    shown = "undefined" if kappa is None else f"{kappa:.3f}"
    lines = ["".join(f"{cell:>15}" for cell in row) for row in matrix]
    return "\n".join([f"Cohen's kappa on {len(pairs)} labels: {shown}", *lines])


def _read(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    content, suffix = read_bytes(path), path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return read_table(content, suffix, COLUMNS)
    if suffix in SUFFIXES - PLAIN_TEXT:
        raise BadInput(f"its {suffix} markup would be classed too; save it as text, or as a table")
    lines = enumerate(to_text(content).split("\n"), start=1)
    return ["headline"], [(number, [line.strip()]) for number, line in lines if line.strip()]
