"""Options that several commands take. None means that the settings decide."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

Command = Callable[..., None]

Config = Annotated[Path | None, Option(metavar="FILE", help="Settings. [default: butfor.toml]")]
Data = Annotated[Path | None, Option(metavar="DIR", help="The folder of the public corpora.")]
Seed = Annotated[int | None, Option(help="Decides which items are drawn. [default: 0]")]
Limit = Annotated[int | None, Option(help="Items per suite, or documents to identify.")]
Kafka = Annotated[str | None, Option(metavar="HOST:PORT", help="The broker that the services use.")]
Models = Annotated[
    list[str] | None, Option(metavar="NAME", help="provider/name. Repeat for an ensemble.")
]
Methods = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="calibrated, encoder, direct, cot, adversarial, vote, potential-outcomes, two-way, "
        "actual-cause, yes-no, cautious or rewrite. Repeatable.",
    ),
]
Why = Annotated[
    str | None, Option(metavar="WORDS", help="Print the chains that lead to this event.")
]

SWEEP = {
    "model": Models,
    "method": Methods,
    "samples": Annotated[int | None, Option(help="Per model and question. [default: 5]")],
    "trials": Annotated[int | None, Option(help="How often to repeat the sampling. [default: 1]")],
    "limit": Limit,
    "seed": Seed,
    "prompts": Annotated[
        list[Path] | None, Option(metavar="DIR", help="Your own templates to try. Repeatable.")
    ],
    "system": Annotated[
        str | None, Option(metavar="TEXT", help="A system prompt for every question.")
    ],
    "exact": Annotated[
        bool | None, Option(help="Follow the paper: mark events in the passage, and sample.")
    ],
    "budget": Annotated[
        float | None,
        Option(help="Pairs per 1,000 words that models are asked about. [default: 80]"),
    ],
    "calibration": Annotated[Path | None, Option(metavar="FILE", help="From butfor calibrate.")],
    "base_rate": Annotated[
        float | None, Option(help="The share of your given pairs that are causal, if you know it.")
    ],
    "held_out": Annotated[
        bool | None,
        Option("--held-out", help="Score EventStoryLine topics with weights that never saw them."),
    ],
    "skip_bad": Annotated[
        bool | None, Option("--skip-bad", help="Go on past unreadable files, and list them.")
    ],
    "marks": Annotated[
        bool | None, Option("--marks", help="Take <angle brackets> in the text as the events.")
    ],
    "text_column": Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A table's column that holds the text. Repeatable."),
    ],
    "concurrency": Annotated[int | None, Option(help="The most calls in flight per model.")],
    "timeout": Annotated[float | None, Option(help="Seconds that one call may take.")],
    "max_tokens": Annotated[int | None, Option(help="The most tokens in a reply.")],
    "max_cost": Annotated[float | None, Option(help="Stop before passing this many US dollars.")],
    "fail_if": Annotated[
        list[str] | None,
        Option(
            metavar="RULE", help="Exit with 1 if this holds, such as 'result!=pass'. Repeatable."
        ),
    ],
    "out": Annotated[Path | None, Option(metavar="RUN", help="The run folder to make or resume.")],
    "redo": Annotated[
        bool | None,
        Option("--redo", help="Replace an earlier release's results, even at a cost."),
    ],
    "data": Data,
    "kafka": Kafka,
    "config": Config,
    "dry_run": Annotated[
        bool | None, Option("--dry-run", help="Print calls, price and a prompt; call nothing.")
    ],
}


def with_options(*names: str) -> Callable[[Command], Command]:
    """Shows Typer these of the options above, in place of a command's **flags."""
    options = {name: SWEEP[name] for name in names}

    def describe(command: Any) -> Any:
        own = [p for p in signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
        shared = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in options.items()
        ]
        command.__signature__ = signature(command).replace(parameters=[*own, *shared])
        command.__annotations__ |= options
        return command

    return describe


with_sweep_options = with_options(*SWEEP)
