"""What a command adds to an `identify` run: only new, changed or unfinished text."""

import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime

from butfor.run.documents import Entry, Recipe, content_of
from butfor.run.folder import RunFolder
from butfor_services.dataset_producer import Source
from butfor_shared.messages import Document

log = logging.getLogger("butfor")

PENDING = ""
"""In place of the sweep of an entry that is still to be analysed, which has no id yet."""


@dataclass
class Additions:
    source: Source = field(default_factory=Source)
    """The documents of the command's sweep."""
    named: list[Entry] = field(default_factory=list)
    """Those of the command's input, in its order."""
    left_over: list[Entry] = field(default_factory=list)
    """Those that an earlier command with the same settings left unfinished."""
    unchanged: list[Entry] = field(default_factory=list)
    """Those among the named that keep their results."""
    new_meta: dict[str, object] = field(default_factory=dict)
    """Of the unchanged, by id, where it differs from what is stored."""
    read_otherwise: list[str] = field(default_factory=list)
    """The ids of the unchanged in whose files this release finds another text."""
    redone: int = 0
    """How many of the named another release analysed, or began to, and are analysed again."""

    def entries(self, sweep: str) -> list[Entry]:
        entries = [*self.left_over, *self.named]
        return [e._replace(sweep=sweep) if e.sweep == PENDING else e for e in entries]

    def queue(self, document: Document, origin: str | None, recipe: Recipe) -> Entry:
        position, now = self.source.parts, datetime.now(UTC).isoformat()
        self.source.extend([document])
        return Entry(document.id, origin, content_of(document), PENDING, position, now, recipe)

    def record(self, folder: RunFolder, *, prune: bool) -> None:
        """Makes them the documents of the folder, whose manifest must name their sweep."""
        sweep, named = folder.manifest.sweep.id, {entry.id for entry in self.named}
        others = [entry.id for entry in folder.documents.entries() if entry.id not in named]
        if prune:
            folder.documents.withdraw(others)
        folder.documents.keep(sweep, self.source.lines())
        folder.documents.enter(self.entries(sweep))
        for entry in self.unchanged:
            if entry.id in self.new_meta:
                folder.documents.set_meta(entry, self.new_meta[entry.id])
                folder.ledger.set_meta(*entry.part, self.new_meta[entry.id])
        folder.database.commit()
        if folder.manifest.sweep.models:
            folder.note_reuse(entry.part for entry in self.unchanged)

        self._describe_named(folder.manifest.version)
        if others and not prune:
            log.info("Kept from earlier commands: %d (--prune would erase them)", len(others))
        elsewhere = {entry.id for entry in folder.documents.entries() if entry.sweep != sweep}
        for name in sorted(elsewhere & folder.unfinished()) if elsewhere else ():
            log.warning("%s is unfinished, with other settings; name it again, or remove it", name)

    def _describe_named(self, release: str | None) -> None:
        if self.unchanged:
            since = min(entry.analysed for entry in self.unchanged).date()
            message = "Unchanged, and not analysed again: %d (the oldest result is from %s)"
            log.info(message, len(self.unchanged), since)
        if older := sum(entry.recipe.release != release for entry in self.unchanged):
            log.info("Of those, from another release: %d (--redo analyses them again)", older)
        for name in self.read_otherwise:
            log.warning(
                "%s keeps its paid result, but this release finds another text in the file; "
                "--redo analyses that",
                name,
            )
        if self.redone:
            log.info("Analysed again, in place of another release's results: %d", self.redone)
