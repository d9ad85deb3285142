"""The Python API. Its options are the command's, with underscores."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypedDict, Unpack

from butfor.results.outputs import Outputs, write_results
from butfor.results.result import Result
from butfor.run.folder import RunFolder
from butfor.run.local import run
from butfor.run.loops import run_blocking
from butfor.run.plan import Plan, plan_audit, plan_identify
from butfor.run.removal import remove_documents
from butfor_services.dataset_producer.inputs import Input
from butfor_services.model_gateway.adapters.function import name_functions
from butfor_shared.settings import Settings, load_settings

Model = str | Callable[[str], Any]
"""provider/name, or a function from a prompt to its reply."""


class Options(TypedDict, total=False):
    model: Model | Sequence[Model]
    method: str | Sequence[str]
    prompts: str | Path | Sequence[str | Path]
    system: str
    samples: int
    trials: int
    limit: int
    seed: int
    exact: bool
    budget: float
    calibration: str | Path
    base_rate: float
    held_out: bool
    skip_bad: bool
    categories: str | Path | Sequence[str | Mapping[str, Any]]
    corrections: str | Path
    prune: bool
    redo: bool
    marks: bool
    text_column: str | Sequence[str]
    concurrency: int
    timeout: float
    max_tokens: int
    max_cost: float
    allow: Mapping[str, float]
    stop_early: bool
    reports: str | Path | Sequence[str | Path]
    abstracts: str | Path
    fail_if: str | Sequence[str]
    out: str | Path
    data: str | Path
    kafka: str
    config: str | Path
    providers: Mapping[str, Mapping[str, Any]]
    models: Mapping[str, Mapping[str, Any]]


def identify(inputs: Input | Iterable[Input], **options: Unpack[Options]) -> Result:
    """Verdicts for your own documents. Raises BadInput before any model is called."""
    return run_blocking(identify_async(inputs, **options))


def audit(suites: Input | Iterable[Input], **options: Unpack[Options]) -> Result:
    """Assesses models on suites or on your labelled pairs. Raises BadInput before any call."""
    return run_blocking(audit_async(suites, **options))


def load(run: str | Path) -> Result:
    """The result that a run folder holds. No model is called."""
    with RunFolder.open(Path(run)) as folder:
        return Outputs([folder]).result()


def remove(run: str | Path, ids: str | Iterable[str]) -> Result:
    """Erases reports from a run folder, with their prompts, replies and results."""
    with RunFolder.open(Path(run), alone=True) as folder:
        remove_documents(folder, {ids} if isinstance(ids, str) else set(ids))
        return write_results(folder)


async def identify_async(inputs: Input | Iterable[Input], **options: Unpack[Options]) -> Result:
    return await _run(plan_identify(inputs, settings_from(options)))


async def audit_async(suites: Input | Iterable[Input], **options: Unpack[Options]) -> Result:
    return await _run(plan_audit(suites, settings_from(options)))


def settings_from(options: Mapping[str, Any]) -> Settings:
    flags = dict(options)
    if flags.get("model"):
        flags["model"], flags["models"] = name_functions(flags["model"], flags.get("models") or {})
    return load_settings(**flags)


async def _run(plan: Plan) -> Result:
    with closing(plan):
        return await run(plan)
