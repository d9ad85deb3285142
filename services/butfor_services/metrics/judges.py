"""Which judge gave a verdict, and the order in which judges are shown."""

from functools import lru_cache

from butfor_shared.messages import Verdict
from butfor_shared.messages.audits import JudgeId

_judge = lru_cache(maxsize=256)(JudgeId)


def judge_of(verdict: Verdict) -> JudgeId:
    return _judge(verdict.method, verdict.models, verdict.variant)


def plain_first(judge: JudgeId) -> tuple[object, ...]:
    """A key for sorting. The plain question comes before its remedies."""
    return (
        judge.method != "direct",
        judge.method,
        judge.models,
        judge.variant != "default",
        judge.variant,
        judge.source,
        judge.samples or 0,
    )


def run_of(judge: JudgeId) -> str:
    """Where runs are compared, a judge's variant is its run's name, or `run/variant`."""
    return judge.variant.partition("/")[0]


def variant_in(run: str, variant: str) -> str:
    return run if variant == "default" else f"{run}/{variant}"
