"""Checks summaries against their sources: in memory, or as a run with a folder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from butfor_services.dataset_producer.cases import Case
from butfor_services.dataset_producer.inputs import read_documents
from butfor_services.dataset_producer.reports import READERS
from butfor_services.dataset_producer.summaries import Summary, read_summaries, to_summary
from butfor_services.pair_finder.language import why_unreadable
from butfor_shared.errors import BadInput, Stopped
from butfor_shared.local import run_locally
from butfor_shared.messages import Text, Verdict
from butfor_shared.messages.summaries import Checked, GivenSummary
from butfor_shared.settings import Settings

if TYPE_CHECKING:
    from butfor.run.plan import Plan, Watch

__all__ = ["Checked", "check", "check_async"]

TASK = "check"


class Outcome(NamedTuple):
    id: str
    checked: Checked | None
    reason: str | None = None
    """Why there is no check."""

    @classmethod
    def of(cls, verdict: Verdict) -> "Outcome":
        return cls(verdict.group or "", verdict.checked, verdict.reason)


def check(source: str | Path, summary: str | Path, **options: Any) -> Checked:
    """Holds each causal claim of the summary against the source. A Path is a file to read.

    With no options it reads no settings, calls nothing and writes nothing, and any number of
    threads may call it. The options are those of `identify`, such as `model`. Raises BadInput, or
    Stopped if a model could not be asked.
    """
    if not options:
        return check_one(_pair(source, summary))
    from butfor.run.loops import run_blocking

    return run_blocking(check_async(source, summary, **options))


async def check_async(source: str | Path, summary: str | Path, **options: Any) -> Checked:
    pair = _pair(source, summary)
    if not options:
        return await run_locally(check_one, pair)
    from butfor.api import settings_from

    [outcome] = await check_all([pair], settings_from(options))
    if outcome.checked is None:
        raise Stopped(f"the summary could not be checked: {outcome.reason}")
    return outcome.checked


def check_one(pair: Summary) -> Checked:
    """With no key. Blocks."""
    from butfor_services.pair_finder.claims import read_source

    return read_source(pair.source.text, pair.source.blocks, None).check(pair.summary)


def read_pairs(first: Path, summary: Path | None) -> list[Summary]:
    """A source and its summary, or one table or JSON Lines file of them."""
    if summary:
        return [_pair(first, summary)]
    try:
        return _in_english(read_summaries(first))
    except BadInput as error:
        if first.suffix.lower() not in READERS:
            raise
        raise BadInput(*error.problems, "if it is a report, name its summary after it") from None


async def check_all(
    pairs: Sequence[Summary], settings: Settings, watch: "Watch" = lambda done, total: None
) -> list[Outcome]:
    """Only `out` leaves anything on disk."""
    from butfor.run.in_memory import run_in_memory
    from butfor.run.local import run

    if not (settings.out or settings.kafka):
        verdicts = await run_in_memory(_cases(pairs), _for_check(settings))
        return [Outcome.of(verdict) for verdict in verdicts]
    with ExitStack() as stack:
        out = settings.out or Path(stack.enter_context(TemporaryDirectory()), "run")
        plan = stack.enter_context(
            closing(plan_check(pairs, settings.model_copy(update={"out": out})))
        )
        found = {verdict.group: verdict for verdict in (await run(plan, watch)).iter_verdicts()}
    return [
        Outcome.of(found[pair.id]) if pair.id in found else Outcome(pair.id, None, "not reached")
        for pair in pairs
    ]


def plan_check(pairs: Sequence[Summary], settings: Settings, *, dry: bool = False) -> "Plan":
    from butfor.run.plan import make_plan

    return make_plan(TASK, _cases(pairs), _for_check(settings), dry=dry)


def _for_check(settings: Settings) -> Settings:
    """A settings file may hold methods, gates and a calibration that are for other commands."""
    own = {"method": ("check",), "calibration": None, "fail_if": (), "stop_early": False}
    return settings.model_copy(update=own)


def _cases(pairs: Iterable[Summary]) -> Iterator[Case]:
    for name, source, summary in pairs:
        subject = GivenSummary(blocks=source.blocks, unchecked=(summary,))
        yield Case(task=TASK, text=source.text, subject=subject, slices={}, group=name)


def _pair(source: str | Path, summary: str | Path) -> Summary:
    from butfor_services.pair_finder.claims.sentences import with_bullets

    source_file = _read_one(source) if isinstance(source, Path) else None
    summary_file = _read_one(summary) if isinstance(summary, Path) else None
    texts = {
        "source": source_file.text if source_file else source,
        "summary": with_bullets(summary_file) if summary_file else summary,
    }
    pair = to_summary(texts, summary_file.id if summary_file else "summary")
    return _in_english([pair._replace(source=source_file or pair.source)])[0]


def _read_one(path: Path) -> Text:
    first, *others = read_documents(path)
    if others:
        raise BadInput(
            f"{path}: it holds {len(others) + 1} documents, and one is needed. To check many, give "
            "one table or JSON Lines file with `source` and `summary`."
        )
    return first


def _in_english(pairs: list[Summary]) -> list[Summary]:
    problems = [
        f"{name}: {part}: {problem}"
        for name, source, summary in pairs
        for part, problem in (
            ("source", why_unreadable(source.text, source.blocks)),
            ("summary", why_unreadable(summary)),
        )
        if problem
    ]
    if problems:
        raise BadInput(*problems)
    return pairs
