"""Settings that can't be used together, or with this input."""

from collections.abc import Iterator

from butfor_services.dataset_producer import Source
from butfor_services.model_gateway.caller import Caller
from butfor_shared.messages.sweeps import NEED_NO_MODEL
from butfor_shared.methods import QUESTIONS
from butfor_shared.settings import Settings


def conflicts(settings: Settings, source: Source, callers: list[Caller]) -> Iterator[str]:
    if not settings.model and not NEED_NO_MODEL.issuperset(settings.method):
        yield "name a model with --model, such as --model hf/google/flan-t5-base"
    for kind in source.items:
        if not QUESTIONS[kind].keys() & settings.method:
            yield f"no --method given suits {kind} items; use {', '.join(QUESTIONS[kind])}"
    for method in settings.method if source.items else ():
        if not any(method in QUESTIONS[kind] for kind in source.items):
            yield f"--method {method} doesn't apply to {' or '.join(source.items)} items"
    if "adversarial" in settings.method and (source.unlabelled or source.without_events):
        yield '--method adversarial needs labels, and some pairs have no "causal"'
    if settings.kafka and any(model.startswith("python/") for model in settings.model):
        yield "a Python function can't be the model with `kafka`; serve it over HTTP instead"
    if settings.kafka and settings.stop_early:
        yield "--stop-early can't be used with --kafka, where a sweep goes on alone; use --limit"
    suites = {draw.suite for draw in source.terms.draws} if source.terms else None
    for option, suite in {"reports": "summaries", "abstracts": "headlines"}.items():
        if suites and getattr(settings, option) and suite not in suites:
            yield f"--{option} is for the suite {suite}; name that too"
    if settings.prune and (settings.limit or settings.skip_bad):
        yield "--prune would erase the reports that --limit or --skip-bad passes over"
    yield from missing_prices(settings, callers)


def missing_prices(settings: Settings, callers: list[Caller]) -> Iterator[str]:
    for caller in callers:
        if settings.max_cost is not None and caller.price is None:
            yield (
                f"--max-cost needs a price for {caller.model}; in butfor.toml, under "
                f'[models."{caller.model}"], set price = {{input = ..., output = ...}} '
                "in dollars per million tokens"
            )
