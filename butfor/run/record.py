"""What someone needs, besides the figures, to check or repeat an audit."""

import shlex
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from butfor_shared.messages import Frozen, Sweep
from butfor_shared.methods import FOLLOWED_UP, QUESTIONS
from butfor_shared.settings import Settings

SHAPE_THE_RESULT = (
    *("model", "method", "prompts", "system", "samples", "trials", "limit", "exact", "budget"),
    *("calibration", "base_rate", "held_out", "max_tokens", "marks", "text_column", "stop_early"),
    *("reports", "abstracts"),
)


class Record(Frozen):
    date: datetime
    command: str
    prompts: dict[str, str]
    """The templates as they stood, by name."""


def record_of(
    names: Iterable[str], settings: Settings, sweep: Sweep, kinds: Iterable[str]
) -> Record:
    """The command is written out from the settings, wherever those came from."""
    command = ["butfor", "audit", *names, *_flags(settings)]
    return Record(
        date=datetime.now(UTC).replace(microsecond=0),
        command=shlex.join(command),
        prompts=dict(_templates(sweep, list(kinds))),
    )


def _flags(settings: Settings) -> Iterator[str]:
    changed = settings.model_dump(mode="json", exclude_defaults=True)
    for name in filter(changed.__contains__, SHAPE_THE_RESULT):
        flag, value = f"--{name.replace('_', '-')}", changed[name]
        if value is True:
            yield flag
            continue
        for each in value if isinstance(value, list) else [value]:
            yield from (flag, str(each))
    for name, limit in changed.get("allow", {}).items():
        yield from ("--allow", f"{name}={limit:g}")
    yield from ("--seed", str(settings.seed))


def _templates(sweep: Sweep, kinds: list[str]) -> Iterator[tuple[str, str]]:
    from butfor_services.prompt_renderer.questions import HOW_TO_ASK
    from butfor_services.prompt_renderer.templating import built_in

    names = dict.fromkeys(
        question.template
        for kind in kinds
        for name, question in HOW_TO_ASK[kind].items()
        if _may_ask(sweep, kind, name)
    )
    yield from ((name, built_in(name)) for name in names)
    for variant in sweep.variants:
        for name in names:
            if name in variant.templates:
                yield f"{variant.name}/{name}", variant.templates[name]


def _may_ask(sweep: Sweep, kind: str, question: str) -> bool:
    """A question that no method opens with is one that follows up."""
    opening = [method for method, questions in QUESTIONS[kind].items() if question in questions]
    return not set(opening or FOLLOWED_UP & QUESTIONS[kind].keys()).isdisjoint(sweep.methods)
