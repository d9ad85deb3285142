"""The record of an audit: when, with what and on which data it was run."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from butfor.results.report.parts import Cell, Section, Table, Texts
from butfor.results.report.runs import Run
from butfor_shared.ids import digest
from butfor_shared.suites import OWN_PAIRS

Facts = dict[str, str]

NOT_RECORDED, LEFT_OUT = "not recorded", "left out, as it may hold your words"
ALWAYS_DIFFER = ("Date", "Command")


def facts_of(run: Run, snapshots: Collection[str]) -> Facts:
    manifest, sweep, record = run.manifest, run.manifest.sweep, run.manifest.record
    draws = manifest.terms.draws if manifest.terms else ()
    names_files = any(draw.suite == OWN_PAIRS for draw in draws) or any(
        manifest.settings.get(name) for name in ("reports", "abstracts")
    )
    command = record.command if record else NOT_RECORDED
    is_private = run.store is None and (sweep.system or names_files)
    facts = {
        "Date": f"{record.date:%Y-%m-%d %H:%M} UTC" if record else NOT_RECORDED,
        "Version": f"butfor {manifest.version or '0.2.0'}",
        "Command": LEFT_OUT if is_private else command,
        "Seed": str(sweep.seed),
        "Models": ", ".join(sweep.models) or "none",
        "Served as": ", ".join(sorted(snapshots)) or NOT_RECORDED,
        "Methods": ", ".join(sweep.methods),
        "Samples": f"{sweep.samples} per model and question" + (", exact" if sweep.exact else ""),
        "System prompt": f"digest {digest(sweep.system)}" if sweep.system else "none",
        "Prompts": f"digest {digest(record.prompts)}" if record else NOT_RECORDED,
    }
    for draw in draws:
        facts[f"Data of {draw.suite}"] = f"{draw.items:,} of {draw.whole:,}, SHA-256 {draw.digest}"
    if manifest.terms and manifest.terms.rounds:
        facts["Early stopping"] = f"up to {len(manifest.terms.rounds)} looks"
    return facts


def prompts_of(run: Run) -> dict[str, str]:
    if run.store is None:
        return {}
    system, record = run.manifest.sweep.system, run.manifest.record
    return ({"system prompt": system} if system else {}) | (record.prompts if record else {})


def differences_in(facts: Mapping[str, Facts]) -> str:
    """What the runs did differently, as far as their records tell."""
    if len(facts) < 2:
        return ""
    names = []
    for name in _names(facts):
        values = {each.get(name) for each in facts.values()} - {NOT_RECORDED}
        if len(values) > 1 and name not in ALWAYS_DIFFER:
            shown = " → ".join(each.get(name, "none") for each in facts.values())
            is_digest = "digest " in shown or name.startswith("Data")
            names.append(name.lower() if is_digest else f"{name.lower()} ({shown})")
    return f"The runs differ in: {'; '.join(names)}." if names else "The runs were set up alike."


def record_sections(runs: Sequence[Run], facts: Mapping[str, Facts]) -> Iterator[Section]:
    if all(run.manifest.command != "audit" for run in runs):
        return
    rows = [
        [Cell(name), *(Cell(each.get(name, ""), tone="long") for each in facts.values())]
        for name in _names(facts)
    ]
    titles = [f"Prompts of {run.name}" if len(runs) > 1 else "Prompts" for run in runs]
    prompts = [Texts(title, prompts_of(run)) for title, run in zip(titles, runs, strict=True)]
    table = Table("Record", "", ["Run", *facts], rows)
    yield Section("Record", [table, *(part for part in prompts if part.texts)])


def _names(facts: Mapping[str, Facts]) -> list[str]:
    return list(dict.fromkeys(name for each in facts.values() for name in each))
