"""Whether a folder that another release made holds a command's work. Ids can't tell."""

import re
from itertools import chain

from butfor.run.folder import RunFolder
from butfor.run.manifest import Manifest
from butfor_services.dataset_producer import Source
from butfor_shared.messages import Document, Item
from butfor_shared.messages.documents import CHECKED


def may_have_same_work(old: Manifest, new: Manifest) -> bool:
    """As far as the manifests tell. Within one release, the same work has the same id."""
    return old.engine != new.engine and old.choices == new.choices


def has_same_input(folder: RunFolder, manifest: Manifest, inputs: Source) -> bool:
    if folder.has_documents:
        return _has_same_documents(folder, inputs)
    if manifest.command == "check":
        return _has_same_cases(folder, manifest, inputs)
    return _has_same_items(folder, manifest, inputs)


def says_the_same(first: Document, second: Document) -> bool:
    """Releases lay a file's text out differently, and take more or less `meta` from it."""
    if (first.events, first.pairs, first.group) != (second.events, second.pairs, second.group):
        return False
    return re.sub(r"\W", "", first.text) == re.sub(r"\W", "", second.text)


def _has_same_documents(folder: RunFolder, inputs: Source) -> bool:
    """A few may differ, since one release reads what another missed."""
    entries = {entry.id: entry for entry in folder.documents.entries()}
    if len(entries) != inputs.parts:
        return False
    alike = 0
    for line in inputs.lines():
        document = Document.model_validate_json(line, context=CHECKED)
        if document.id not in entries:
            return False
        alike += says_the_same(folder.documents.read(entries[document.id]), document)
    return 2 * alike >= len(entries)


def _has_same_cases(folder: RunFolder, manifest: Manifest, inputs: Source) -> bool:
    """Each source and summary that has a verdict is still there, in its place."""
    messages = chain.from_iterable(inputs.read(manifest.sweep))
    cases = {(item.position, item.case) for item in messages if isinstance(item, Item)}
    is_as_long = folder.ledger.progress(folder.manifest.sweep.id).parts == inputs.parts
    return is_as_long and all((v.position, v.case) in cases for v in folder.verdicts())


def _has_same_items(folder: RunFolder, manifest: Manifest, inputs: Source) -> bool:
    old, terms = folder.manifest, manifest.terms
    if terms is None:
        return False
    if old.terms:
        # With early stopping, the limits decide what is asked.
        stops_early = old.terms.rounds or terms.rounds
        return old.terms == terms if stops_early else old.terms.draws == terms.draws
    # Release 0.2.0 didn't record its draws, nor even its suites.
    suites = {draw.suite for draw in terms.draws}
    return (
        old.settings.get("limit") == manifest.settings["limit"]
        and folder.ledger.progress(old.sweep.id).parts == inputs.parts
        and all(verdict.task in suites for verdict in folder.verdicts())
    )
