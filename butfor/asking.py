"""butfor.ask: the but-for question about a report in a finished run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from butfor.results.incidents import review
from butfor.results.result import Result
from butfor.run.folder import RunFolder
from butfor.run.loops import run_blocking
from butfor_services.graph_builder.matching import find_event
from butfor_services.graph_builder.what_if import WhatIf, what_if
from butfor_shared.errors import BadInput
from butfor_shared.settings import load_settings


class AskOptions(TypedDict, total=False):
    model: str | Sequence[str]
    samples: int
    timeout: float
    max_tokens: int
    max_cost: float
    config: str | Path
    providers: Mapping[str, Mapping[str, Any]]
    models: Mapping[str, Mapping[str, Any]]


def ask(
    run: str | Path | Result,
    without: str,
    document: str | None = None,
    **options: Unpack[AskOptions],
) -> WhatIf:
    """Whether the impact would still have happened. It asks the models too, if any are named.

    If the words fit no event, or several, BadInput lists the candidates.
    """
    settings = load_settings(**options)
    path = run.folder if isinstance(run, Result) else Path(run)
    with RunFolder.open(path) as folder:
        if not folder.has_documents:
            raise BadInput(f"{path} has no graphs; give the folder of a run of identify")
        reviewed = review(folder)
    places = range(len(reviewed.graphs)) if document is None else [reviewed.place_of(document)]
    reports = [(reviewed.graphs[place], reviewed.sources[place].text) for place in places]
    graph, text, event = find_event(without, reports)
    answer = what_if(graph, text, event)
    if not settings.model or answer.outcome is None:
        return answer
    from butfor.run.what_if import ask_models

    return run_blocking(ask_models(answer, text, path, settings))
