"""Works out what a command adds to an `identify` run: only new, changed or unfinished text."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from pydantic_core import from_json

from butfor.run.documents import Entry, Recipe
from butfor.run.folder import RunFolder
from butfor_services.dataset_producer import Source
from butfor_shared.ids import digest
from butfor_shared.messages import Document
from butfor_shared.messages.documents import CHECKED

log = logging.getLogger("butfor")

PENDING = ""
"""In place of the sweep of an entry that is still to be analysed, which has no id yet."""
SHARED_BY_A_REVISION = 0.8
"""Of two texts' pairs of adjacent words."""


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

    def entries(self, sweep: str) -> list[Entry]:
        entries = [*self.left_over, *self.named]
        return [e._replace(sweep=sweep) if e.sweep == PENDING else e for e in entries]

    def record(self, folder: RunFolder, *, prune: bool) -> None:
        """Makes them the documents of the folder, whose manifest must name their sweep."""
        sweep, named = folder.manifest.sweep.id, {entry.id for entry in self.named}
        others = [entry.id for entry in folder.documents.entries() if entry.id not in named]
        if prune:
            folder.documents.withdraw(others)
        folder.documents.keep(sweep, self.source.lines())
        folder.documents.enter(self.entries(sweep))
        folder.database.commit()
        if self.unchanged:
            since = min(entry.day for entry in self.unchanged)
            message = "Unchanged, and not analysed again: %d (the oldest result is from %s)"
            log.info(message, len(self.unchanged), since)
        if others and not prune:
            log.info("Kept from earlier commands: %d (--prune would erase them)", len(others))
        elsewhere = {entry.id for entry in folder.documents.entries() if entry.sweep != sweep}
        for name in sorted(elsewhere & folder.unfinished()):
            log.warning("%s is unfinished, with other settings; name it again, or remove it", name)
        if folder.manifest.sweep.models:
            self._count_reuse(folder)

    def _count_reuse(self, folder: RunFolder) -> None:
        for entry in self.unchanged:
            verdicts = folder.ledger.verdicts(entry.sweep, entry.position)
            for reply in {answer.reply for verdict in verdicts for answer in verdict.answers}:
                folder.store.note_used(folder.store.calls(reply))

    def queue(self, document: Document, origin: str | None, recipe: Recipe) -> Entry:
        position, today = self.source.parts, date.today().isoformat()
        self.source.extend([document])
        return Entry(document.id, origin, _content(document), PENDING, position, today, recipe)


class Holdings:
    """What a run folder holds already, seen from one command."""

    def __init__(
        self, folder: RunFolder | None, recipe: Recipe, *, is_paid: bool, prune: bool
    ) -> None:
        self._folder, self._recipe, self._is_paid = folder, recipe, is_paid
        self._prune = prune
        self._entries = {entry.id: entry for entry in folder.documents.entries()} if folder else {}
        self._unfinished = folder.unfinished() if folder else set()

    def additions(self, inputs: Source, origins: Mapping[str, str]) -> Additions:
        found, known_as = Additions(), self._ids_by_file(inputs, origins)
        for line in inputs.lines():
            document = Document.model_validate_json(line, context=CHECKED)
            origin = origins.get(document.id)
            if origin == "":
                origin = f"text {digest(document.text)}"
            name = known_as.get(document.id) or self._free_id(document, origin)
            document = document.model_copy(update={"id": name})
            if entry := self._standing(document):
                found.unchanged.append(entry)
                found.named.append(entry._replace(origin=origin))
            else:
                found.named.append(found.queue(document, origin, self._recipe))
        unnamed = set() if self._prune else self._unfinished - {entry.id for entry in found.named}
        for entry in self._entries.values():
            if entry.id in unnamed and entry.recipe == self._recipe:
                found.left_over.append(found.queue(self._read(entry), entry.origin, self._recipe))
        return found

    def resume(self, found: Additions, sweep_id: Callable[[Source], str]) -> None:
        """Work that belongs to the folder's latest sweep stays in it, as Kafka may be on it."""
        latest = self._folder.manifest.sweep.id if self._folder else None
        members = {name: entry for name, entry in self._entries.items() if entry.sweep == latest}
        if self._prune and not members.keys() <= {entry.id for entry in found.named}:
            return
        contents = {entry.content for entry in members.values()}
        if any(e.content not in contents for e in found.entries(PENDING) if e.sweep == PENDING):
            return
        whole = Source()
        whole.extend(map(self._read, sorted(members.values(), key=lambda entry: entry.position)))
        if sweep_id(whole) != latest:
            whole.close()
            return
        found.source.close()
        found.source, found.left_over = whole, []
        found.named = [members[e.id] if e.sweep == PENDING else e for e in found.named]

    def _ids_by_file(self, inputs: Source, origins: Mapping[str, str]) -> dict[str, str]:
        """A report keeps its id, whether its file is named or its folder."""
        given = {from_json(line)["id"] for line in inputs.lines()} if self._entries else set()
        held = _by_sole_origin({name: entry.origin for name, entry in self._entries.items()})
        return {
            name: held[origin]
            for origin, name in _by_sole_origin(origins).items()
            if origin in held and (held[origin] == name or held[origin] not in given)
        }

    def _free_id(self, document: Document, origin: str | None) -> str:
        """Another report that happens to get the same id must not replace the first."""
        entry = self._entries.get(document.id)
        if entry is None or origin is None or entry.origin in {None, origin}:
            return document.id
        old, new = (set(pairwise(d.text.split())) for d in (self._read(entry), document))
        if len(old & new) >= SHARED_BY_A_REVISION * len(old | new):
            return document.id
        return f"{document.id} ({digest(origin)[:6]})"

    def _standing(self, document: Document) -> Entry | None:
        """Its entry, if its results still stand. A newer butfor buys nothing again unasked."""
        entry, recipe = self._entries.get(document.id), self._recipe
        if not entry or entry.id in self._unfinished or entry.recipe.choices != recipe.choices:
            return None
        if not entry.recipe.models:
            return self._adopted(entry, document)
        if (entry.content, entry.recipe.models) != (_content(document), recipe.models):
            return None
        return entry if self._is_paid or entry.recipe.engine == recipe.engine else None

    def _adopted(self, entry: Entry, document: Document) -> Entry | None:
        """Release 0.2.0 laid text out otherwise, and asked other questions about it."""
        if not self._is_paid or _substance(self._read(entry)) != _substance(document):
            return None
        recipe = entry.recipe._replace(models=self._recipe.models)
        return entry._replace(content=_content(document), recipe=recipe)

    def _read(self, entry: Entry) -> Document:
        assert self._folder
        return self._folder.documents.read(entry)


def _content(document: Document) -> str:
    return digest(document.model_dump_json())


def _substance(document: Document) -> tuple[object, ...]:
    return re.sub(r"\W", "", document.text), document.events, document.pairs, document.group


def _by_sole_origin(origins: Mapping[str, str | None]) -> dict[str, str]:
    """The id that each file gave, of the files that gave just one."""
    counts = Counter(origins.values())
    return {origin: name for name, origin in origins.items() if origin and counts[origin] == 1}
