"""The sections on an analyst's own documents: root causes, graphs and evidence."""

from base64 import b64encode
from dataclasses import dataclass, field
from typing import NamedTuple

from butfor.results.report.drawing import Drawing, draw
from butfor.results.report.examples import PageData
from butfor.results.report.findings import Finding
from butfor.results.report.parts import Cell, Section, Table
from butfor.run.folder import Analysis
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.excerpts import excerpt
from butfor_shared.messages import Graph, Link, Verdict, Wording

MOST_SHOWN, MOST_CHARACTERS, MOST_LINKS = 100, 1_500_000, 150
MOST_GROUPED, MOST_THEMES, PER_THEME, ROOTS_SHOWN = 5000, 100, 12, 5


class Piece(NamedTuple):
    text: str
    event: str = ""
    is_root: bool = False


@dataclass
class Panel:
    """One document: its text beside its graph."""

    name: str
    note: str | None
    roots: list[tuple[str, str, str]] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    drawing: Drawing | None = None
    links: Table | None = None
    mermaid: str = ""
    kind = "panel"


class DocumentSections:
    """Takes every document of a run, and keeps a bounded part of them for the page."""

    def __init__(self, page: PageData | None, store: AnswerStore) -> None:
        """Without a page for them, no passages or replies are kept."""
        self._page, self._store = page, store
        self._panels: list[Panel] = []
        self._support: dict[str, tuple[Verdict, Wording]] = {}
        self._count = self._characters = 0

    def add(self, analysis: Analysis) -> None:
        self._count += 1
        if len(self._panels) < MOST_SHOWN and self._characters < MOST_CHARACTERS:
            self._characters += len(analysis.text)
            self._panels.append(self._panel(analysis))

    def findings(self) -> list[Finding]:
        if self._count > 5:
            return []
        return [
            Finding(f"{p.name}: the likeliest root cause is “{p.roots[0][0]}”.", p.note or "")
            if p.roots
            else Finding(f"{p.name}: {p.note}", "")
            for p in self._panels
        ]

    def sections(self) -> list[Section]:
        title = (
            ("Reports" if self._count > 1 else "Report")
            if len(self._panels) == self._count
            else f"The first {len(self._panels)} reports"
        )
        return [Section(title, self._panels)]

    def _panel(self, analysis: Analysis) -> Panel:
        graph, panel = analysis.graph, Panel(analysis.graph.id, analysis.graph.note)
        roots = graph.root_causes[:ROOTS_SHOWN]
        panel.roots = [(graph.labels[r], self._evidence(analysis, r), r) for r in roots]
        panel.pieces = _pieces(analysis.text, graph, roots) if self._page else []
        if not graph.links or not roots:
            return panel
        panel.drawing = draw(graph, roots[:3])
        strongest = sorted(graph.links, key=lambda link: -link.strength)[:MOST_LINKS]
        for link in [*(arrow.link for arrow in panel.drawing.arrows), *strongest]:
            self._show(*_support(analysis, link))
        rows = [
            [
                Cell(graph.labels[link.cause]),
                Cell(graph.labels[link.effect]),
                Cell(
                    f"{link.strength:.2f}" if link.probability else "yes",
                    link.strength,
                    "",
                    link.verdict,
                ),
            ]
            for link in strongest
        ]
        panel.links = Table(f"Links in {graph.id}", "", ["Cause", "Effect", "Probability"], rows)
        panel.mermaid = "data:text/plain;base64," + b64encode(graph.to_mermaid().encode()).decode()
        return panel

    def _evidence(self, analysis: Analysis, root: str) -> str:
        """The key of the root cause's strongest links."""
        links = analysis.graph.effects.get(root, [])[:3]
        key = f"root-{analysis.graph.id}-{root}"
        for link in links:
            self._show(*_support(analysis, link))
        if self._page:
            self._page.alias(key, [link.verdict for link in links])
        return key

    def _show(self, verdict: Verdict, sentences: Wording) -> None:
        if self._page and verdict.id not in self._page.cells and self._page.has_room(0.8):
            self._page.add(verdict, self._store, [verdict.id], sentences)


def _support(analysis: Analysis, link: Link) -> tuple[Verdict, Wording]:
    passage, focus = excerpt(analysis.text, [link.cause_span, link.effect_span])
    return analysis.verdicts[link.verdict], Wording(passage=passage, question="", focus=focus)


def _pieces(text: str, graph: Graph, roots: list[str]) -> list[Piece]:
    linked = {end for link in graph.links for end in (link.cause, link.effect)}
    spans = sorted(
        (span, event.id)
        for event in graph.events
        if event.id in linked
        for span in event.mentions or [(event.start, event.end)]
    )
    pieces, done = [], 0
    for (start, end), event in spans:
        if start >= done:
            pieces += [Piece(text[done:start]), Piece(text[start:end], event, event in roots[:3])]
            done = end
    return [*pieces, Piece(text[done:])]
