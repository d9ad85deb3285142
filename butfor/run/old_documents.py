"""Enters the documents of an `identify` run that release 0.2.0 made.

That release kept one sweep's documents, and their graphs only in graphs.jsonl.
"""

from datetime import UTC, datetime
from pathlib import Path

from butfor.run.documents import Documents, Entry, Recipe
from butfor.run.manifest import SETTINGS, Manifest
from butfor_services.graph_builder.drafts import Draft
from butfor_services.metrics.ledger import Ledger
from butfor_shared.messages import Document, Graph, Sweep
from butfor_shared.messages.findings import GraphOpened
from butfor_shared.methods import judges

UNFINISHED_NOTE = "Some of its pairs have no verdict yet; run the same command again."


def enter_old_documents(
    manifest: Manifest, graphs_file: Path, documents: Documents, ledger: Ledger
) -> None:
    sweep = manifest.sweep
    if not documents.entries():
        began = datetime.fromtimestamp(graphs_file.with_name(SETTINGS).stat().st_mtime, UTC)
        positions = {name: place for name, its, place in documents.versions() if its == sweep.id}
        documents.enter(
            Entry(name, None, "", sweep.id, position, began.isoformat(), Recipe(manifest.choices))
            for name, position in positions.items()
        )
        for line in graphs_file.read_bytes().splitlines() if graphs_file.exists() else ():
            graph = Graph.model_validate_json(line)
            status = "failed" if graph.note == UNFINISHED_NOTE else "decided"
            stamp = {"sweep": sweep.id, "position": positions[graph.id], "status": status}
            ledger.record(graph.model_copy(update=stamp))

    # A run that was killed wrote no graphs, even for the documents that it had paid for in full.
    lack_graphs = ledger.finished(sweep.id, with_graphs=False) - ledger.finished(sweep.id)
    for entry in documents.entries():
        if entry.position in lack_graphs:
            document = documents.read(entry).model_copy(update={"position": entry.position})
            ledger.record(_from_verdicts(document, sweep, ledger))


def _from_verdicts(document: Document, sweep: Sweep, ledger: Ledger) -> Graph:
    expected = ledger.part(sweep.id, document.position)
    assert expected
    pairs = expected.verdicts // len(judges(sweep, "pair"))
    draft = Draft(GraphOpened.of(document, sweep, expected.events, pairs, expected.note))
    for verdict in ledger.verdicts(sweep.id, document.position):
        draft.add(verdict)
    return draft.finish()
