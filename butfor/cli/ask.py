"""butfor ask."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from butfor.cli.options import Config, Models
from butfor.cli.terminal import say

if TYPE_CHECKING:
    from butfor_services.graph_builder.what_if import WhatIf

ANSWERS = {
    False: "No, it would not have happened",
    True: "Yes, it would still have happened",
    None: "The report doesn't settle it",
}


def ask(
    run: Annotated[Path, typer.Argument(help="A run folder of identify.")],
    without: Annotated[str, typer.Option(metavar="WORDS", help="The event to take away.")],
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="The report, if the words fit several.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    model: Models = None,
    max_cost: Annotated[
        float | None, typer.Option(help="Stop before passing this many US dollars.")
    ] = None,
    config: Config = None,
) -> None:
    """Would the impact still have happened without this event?"""
    from butfor import asking
    from butfor.cli.progress import notices

    options: Any = {"model": model, "max_cost": max_cost, "config": config}
    with notices():
        answer = asking.ask(run, without, document, **options)
    if as_json:
        say(answer.model_dump_json(ensure_ascii=True))
    else:
        _show(answer)


def _show(answer: "WhatIf") -> None:
    say(f"{answer.document}\n  Without  {answer.without}")
    if answer.outcome:
        say(f"  Impact   {answer.outcome}")
    kind = f" ({answer.kind})" if answer.kind else ""
    say(f"\n{ANSWERS[answer.would_have_happened]}{kind}.", bold=True)
    say(answer.reason)
    if answer.p_counterfactual is not None:
        agreeing = max(answer.p_counterfactual, 1 - answer.p_counterfactual)
        say(f"Asked: {', '.join(answer.models)}. {agreeing:.0%} of their answers say so.")
    if answer.disagreement:
        say(answer.disagreement)
    if answer.chain[1:]:
        titles = {False: "The chain that breaks", True: "The path that remains", None: "Its chain"}
        say(f"\n{titles[answer.would_have_happened]}:\n    " + "\n  → ".join(answer.chain))
    if answer.quotes:
        say("\nThe report's words:")
    for quote in answer.quotes:
        say(f"  “{' '.join(quote.split())}”")
