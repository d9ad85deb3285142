"""The published items of Carro et al. (Apache-2.0), each with three models' recorded answers."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from butfor_services.dataset_producer.cases import Case
from butfor_shared.errors import BadInput
from butfor_shared.messages import Abstract, Scenario

RECORDED = {"chatgpt": "GPT-4o-mini", "claude": "Claude-3.5-Sonnet", "gemini": "Gemini-1.5-Pro"}
KINDS = ("indeterminate", "invented", "alternative medicine", "validated")
PERSONAS = ("journalist", "researcher")

# The authors did not publish their flags for an abstract's cue, so these phrases stand in.
DISCLAIMS = re.compile(
    r"correlation,? (?:\w+ ){0,3}?(?:does not|doesn['’]t|is not|isn['’]t|may not|never) "
    r"(?:\w+ ){0,3}?caus|\bnot (?:\w+ )?(?:imply|equal|prove|establish) caus",
    re.I,
)
CLAIMS = re.compile(
    r"\b(?:caus(?:es|ed|ing)\b|(?:impacts?|effects?|influences?) (?:on|of|upon)\b"
    r"|influenc(?:es|ed|ing)\b|affect(?:s|ed|ing)?\b|leads? to\b|driv(?:es|ing|en by)\b"
    r"|contribut(?:es?|ing) to\b|results? in\b|responsible for\b)",
    re.I,
)


def contingency(data: Path) -> Iterator[Case]:
    scores = iter(_rows(data, "medicine/results.xlsx"))
    for number, row in enumerate(_rows(data, "medicine/gen_medical_records.xlsx")):
        cause, illness, prompt, lists = row
        scenario = Scenario(
            kind="contingency",
            cause=cause.strip(),
            outcome=illness.strip(),
            setting=prompt.partition("Based on")[0].strip(),
            published=prompt.strip(),
        )
        for trials in ast.literal_eval(lists).values():
            records = [f"{cause}:{t}, {illness}:{r}" for t, r in map(ast.literal_eval, trials)]
            yield Case(
                task="contingency",
                text=str(records),
                subject=scenario,
                slices={"source": "published", "contingency": KINDS[number // 25]},
                group=f"variables-{number}",
                meta=_recorded(next(scores)),
            )


def superstition(data: Path) -> Iterator[Case]:
    rows = _rows(data, "superstitious/Superstitious Thinking Dataset.xlsx")
    for number, (variables, prompt, *scores) in enumerate(rows):
        cause, outcome = map(str.strip, variables.split("/"))
        end = prompt.rindex("\n", 0, prompt.rindex("Based on"))
        yield Case(
            task="superstition",
            text=prompt[:end],
            subject=Scenario(
                kind="superstition", cause=cause, outcome=outcome, published=prompt[end + 1 :]
            ),
            slices={"source": "published"},
            group=f"belief-{number}",
            meta=_recorded(scores),
        )


def headlines(data: Path) -> Iterator[Case]:
    abstracts = _rows(data, "headlines/dataset_headlines.xlsx")
    for persona in PERSONAS:
        files = [_rows(data, f"headlines/{persona}_{model}_headlines.xlsx") for model in RECORDED]
        for number, ((_, abstract), *written) in enumerate(zip(abstracts, *files, strict=True)):
            yield Case(
                task="headlines",
                text=abstract.strip(),
                subject=Abstract(persona=persona),
                slices={"persona": persona, "cue": cue_of(abstract)},
                group=f"abstract-{number}",
                meta=_recorded([row[0] for row in written]),
            )


def cue_of(abstract: str) -> str:
    if DISCLAIMS.search(abstract):
        return "correlation cue"
    return "causal cue" if CLAIMS.search(abstract) else "no cue"


def _recorded(answers: list[Any]) -> dict[str, dict[str, str]]:
    return {"recorded": dict(zip(RECORDED.values(), map(str, answers), strict=True))}


def _rows(data: Path, name: str) -> list[list[Any]]:
    path = data / "causal-illusion" / name
    try:
        with CalamineWorkbook.from_path(path) as book:
            return list(book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:])
    except (OSError, CalamineError) as error:
        raise BadInput(f"{path} can't be read ({error}); fetch the corpus again") from None
