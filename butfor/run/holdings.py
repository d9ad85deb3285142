"""Compares a command's documents with those that its run folder holds already."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from pydantic_core import from_json

from butfor.run.additions import PENDING, Additions
from butfor.run.documents import Entry, Recipe, content_of
from butfor.run.folder import RunFolder
from butfor.run.same_work import says_the_same
from butfor_services.dataset_producer import Source
from butfor_services.dataset_producer.inputs import InputNotes
from butfor_shared.ids import digest
from butfor_shared.messages import Document
from butfor_shared.messages.documents import CHECKED
from butfor_shared.settings import Settings

SHARED_BY_A_MOVED_FILE, SHARED_BY_AN_EDITED_ROW = 0.8, 0.2
"""The least share of their pairs of adjacent words at which two texts are one report."""
NUMBERED = re.compile(r"#\d+$")
"""The id of a row or a line that has none of its own."""


class Holdings:
    """An upgrade replaces no result that a model was paid for, or that the user has corrected."""

    def __init__(
        self,
        folder: RunFolder | None,
        recipe: Recipe,
        settings: Settings,
        corrected: Collection[str],
    ) -> None:
        self._folder, self._recipe, self._settings = folder, recipe, settings
        self._corrected = corrected
        self._entries = {entry.id: entry for entry in folder.documents.entries()} if folder else {}
        self._unfinished = folder.unfinished() if folder else set()

    def additions(self, inputs: Source, notes: InputNotes) -> Additions:
        found, known_as = Additions(), self._ids_by_file(inputs, notes.origins)
        # Only a document whose id was made up can take the place of another by chance.
        may_clash = self._entries and notes.origins
        texts = {digest(from_json(line)["text"]) for line in inputs.lines()} if may_clash else set()
        for line in inputs.lines():
            document = Document.model_validate_json(line, context=CHECKED)
            origin, file = notes.origins.get(document.id), notes.files.get(document.id)
            if origin == "":
                origin = f"text {digest(document.text)}"
            name = known_as.get(document.id) or self._free_id(document, origin, texts)
            document = document.model_copy(update={"id": name})
            if entry := self._standing(document, file, found):
                found.unchanged.append(entry)
                found.named.append(entry._replace(origin=origin))
                continue
            found.named.append(found.queue(document, origin, self._recipe))
            if name in self._entries and self._is_another_releases(self._entries[name]):
                found.redone += 1
        if not self._settings.prune:
            self._queue_left_over(found)
        return found

    def resume(self, found: Additions, sweep_id: Callable[[Source], str]) -> None:
        """Work that belongs to the folder's latest sweep stays in it, as Kafka may be on it."""
        latest = self._folder.manifest.sweep.id if self._folder else None
        members = {name: entry for name, entry in self._entries.items() if entry.sweep == latest}
        if self._settings.prune and not members.keys() <= {entry.id for entry in found.named}:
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
        found.source, found.left_over, found.redone = whole, [], 0
        found.named = [
            members[entry.id]._replace(recipe=entry.recipe) if entry.sweep == PENDING else entry
            for entry in found.named
        ]

    def _queue_left_over(self, found: Additions) -> None:
        """A text goes to no other model than the one that was named for it."""
        unnamed = self._unfinished - {entry.id for entry in found.named}
        asked = (self._recipe.choices, self._recipe.models)
        for entry in self._entries.values():
            if entry.id in unnamed and (entry.recipe.choices, entry.recipe.models) == asked:
                found.left_over.append(found.queue(self._read(entry), entry.origin, self._recipe))

    def _ids_by_file(self, inputs: Source, origins: Mapping[str, str]) -> dict[str, str]:
        """A report keeps its id, whether its file is named or its folder."""
        given = {from_json(line)["id"] for line in inputs.lines()} if self._entries else set()
        held = _by_sole_origin({name: entry.origin for name, entry in self._entries.items()})
        return {
            name: held[origin]
            for origin, name in _by_sole_origin(origins).items()
            if origin in held and (held[origin] == name or held[origin] not in given)
        }

    def _free_id(self, document: Document, origin: str | None, texts: Collection[str]) -> str:
        """Another report that happens to get the same id must not replace the first.

        `texts` are digests of all that the command names.
        """
        entry = self._entries.get(document.id)
        if entry is None or origin is None or entry.origin is None:
            return document.id
        if entry.origin != origin:
            is_moved = _share_in_common(self._read(entry), document) >= SHARED_BY_A_MOVED_FILE
            return document.id if is_moved else f"{document.id} ({digest(origin)[:6]})"
        if not NUMBERED.search(document.id) or entry.content == content_of(document):
            return document.id
        # A row's number says only where it stands in this week's export.
        earlier = self._read(entry)
        is_edited = _share_in_common(earlier, document) >= SHARED_BY_AN_EDITED_ROW
        if is_edited or digest(earlier.text) in texts:
            return document.id
        return f"{document.id} ({digest(document.text)[:6]})"

    def _standing(self, document: Document, file: str | None, found: Additions) -> Entry | None:
        """Its entry, if its results still stand."""
        entry, recipe = self._entries.get(document.id), self._recipe
        if not entry or entry.id in self._unfinished or entry.recipe.choices != recipe.choices:
            return None
        # Release 0.2.0 didn't say who answered, so the first to resume its work adopts it.
        if entry.recipe.models not in {recipe.models, ""}:
            return None
        is_paid = bool(self._settings.model)
        outlasts_upgrades = (is_paid or entry.id in self._corrected) and not self._settings.redo
        if entry.recipe.engine != recipe.engine and not outlasts_upgrades:
            return None
        entry = entry._replace(recipe=entry.recipe._replace(models=recipe.models))
        if entry.content == content_of(document):
            return entry
        if is_paid and self._is_another_releases(entry):
            return self._unless_edited(entry, document, file, found)
        return None

    def _unless_edited(
        self, entry: Entry, document: Document, file: str | None, found: Additions
    ) -> Entry | None:
        """The document differs from the stored one, perhaps only because the readers do."""
        stored = self._read(entry)
        if says_the_same(stored, document):
            if stored.meta != document.meta:
                found.new_meta[entry.id] = document.meta
            return entry._replace(content=content_of(document))
        # Events that the same file didn't give before come from --marks, which the user chose.
        if file and document.events is None and _is_untouched(Path(file), since=entry.analysed):
            found.read_otherwise.append(entry.id)
            return entry
        return None

    def _is_another_releases(self, entry: Entry) -> bool:
        return entry.recipe.release != self._recipe.release

    def _read(self, entry: Entry) -> Document:
        assert self._folder
        return self._folder.documents.read(entry)


def _share_in_common(first: Document, second: Document) -> float:
    old, new = (set(pairwise(each.text.split())) for each in (first, second))
    return len(old & new) / len(old | new) if old or new else 1.0


def _is_untouched(file: Path, *, since: datetime) -> bool:
    """A file that was moved into place keeps its old date, but not its old ctime."""
    try:
        status = file.stat()
    except OSError:
        return False
    return max(status.st_mtime, status.st_ctime) < since.timestamp()


def _by_sole_origin(origins: Mapping[str, str | None]) -> dict[str, str]:
    """The id that each file gave, of the files that gave just one."""
    counts = Counter(origins.values())
    return {origin: name for name, origin in origins.items() if origin and counts[origin] == 1}
