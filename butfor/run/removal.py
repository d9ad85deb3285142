"""Erases reports from a run folder, so that none of their text is left in it."""

import logging
from collections.abc import Iterable
from pathlib import Path
from secrets import token_hex

from butfor.run.folder import LOCK, RESULTS, STORE, RunFolder
from butfor.run.manifest import SETTINGS
from butfor_shared.errors import BadInput
from butfor_shared.faults.remembered import forget_all_but

log = logging.getLogger("butfor")


def remove_documents(folder: RunFolder, ids: set[str]) -> None:
    """Every version of them goes. The folder's files must then be written again."""
    versions = list(folder.documents.versions())
    if unknown := sorted(ids - {name for name, _, _ in versions}):
        remedy = "ids are as in its report and graphs.jsonl"
        raise BadInput(*(f"{folder.path} has no report {name!r}; {remedy}" for name in unknown))
    folder.delete_results()
    folder.documents.withdraw(ids)
    _erase(folder, [(sweep, position) for name, sweep, position in versions if name in ids])


def erase_replaced(folder: RunFolder) -> None:
    """Erases every stored document that isn't one of the run's as it now stands."""
    current = {entry.part for entry in folder.documents.entries()}
    stored = [(sweep, position) for _, sweep, position in folder.documents.versions()]
    if replaced := [part for part in stored if part not in current]:
        _erase(folder, replaced)


def _erase(folder: RunFolder, parts: Iterable[tuple[str, int]]) -> None:
    # Kafka remembers the erased sweeps as delivered, so the same text must make a new one.
    folder.save_manifest(folder.manifest.model_copy(update={"salt": token_hex(8)}))
    for sweep, position in parts:
        folder.ledger.erase(sweep, position)
        folder.documents.erase(sweep, position)
    folder.store.erase_all_but(_prompts_that_stay(folder))
    database = folder.database
    texts = (folder.documents.read(entry).text for entry in folder.documents.entries())
    forget_all_but(database, zip(folder.graphs(), texts, strict=True))
    database.commit()
    # Deleted rows stay readable in the file's free pages and in its log until these run.
    database.execute("VACUUM")
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for draft in folder.path.glob(".*.draft"):
        draft.unlink()
    for file in _copies(folder):
        log.warning("%s may still quote what was erased; delete it, or write it again", file)


def _prompts_that_stay(folder: RunFolder) -> set[str]:
    """No verdict names the prompts of `ask`, or of an interrupted item. Their passages tell."""
    sweeps = {sweep for _, sweep, _ in folder.documents.versions()}
    verdicts = (verdict for sweep in sweeps for verdict in folder.ledger.verdicts(sweep))
    named = {answer.reply for verdict in verdicts for answer in verdict.answers}
    texts = (folder.documents.read(entry).text for entry in folder.documents.entries())
    return named | folder.store.prompts_about(texts)


def _copies(folder: RunFolder) -> list[Path]:
    """Exports outside the folder, and files in it that butfor has no record of."""
    ours = {STORE, f"{STORE}-wal", f"{STORE}-shm", SETTINGS, LOCK, ".gitignore", *RESULTS}
    others = (file.resolve() for file in folder.path.iterdir() if file.name not in ours)
    return sorted({*folder.exports.files(), *others})
