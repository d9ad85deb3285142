"""Applies one correction to a graph.

A correction names events by their words, so it outlasts a rerun that numbers them otherwise.
"""

import re
from collections.abc import Collection

from butfor_services.graph_builder.corrections.entries import NONE, Correction
from butfor_shared.ids import digest
from butfor_shared.messages import Event, Graph, Role
from butfor_shared.messages.documents import AFTERMATH
from butfor_shared.messages.graphs import MOST_ROOT_CAUSES
from butfor_shared.messages.proposals import link_between
from butfor_shared.words import WORD

NO_CAUSE = "A correction says that the report establishes no cause."


class DoesNotApply(Exception):
    """The correction is well formed, but the report or the categories have changed under it."""


def correct(graph: Graph, text: str, correction: Correction, categories: Collection[str]) -> Graph:
    """Applies all of a correction, or raises DoesNotApply."""
    draft = _Draft(graph, text)
    if correction.root_cause:
        draft.replace_root_causes(correction.root_cause)
    if correction.event and correction.role:
        draft.set_role(draft.find(correction.event), correction.role)
    if correction.unlink:
        draft.unlink(*map(draft.find, correction.unlink))
    if correction.link:
        draft.link(*map(draft.find, correction.link))

    category, note = graph.category, graph.note
    if draft.roots[:1] != graph.root_causes[:1] and "category" not in graph.corrected:
        category = None
    if correction.category:
        category = _known_category(correction.category, categories)
    if draft.roots != graph.root_causes and graph.status == "decided":
        note = None if draft.roots else NO_CAUSE
    changes = {
        "events": list(draft.events.values()),
        "links": draft.links,
        "root_causes": draft.roots,
        "category": category,
        "note": note,
        "corrected": tuple(dict.fromkeys([*graph.corrected, *correction.kinds])),
    }
    corrected = graph.model_copy(update=changes)
    return corrected.model_copy(update={"quotes": corrected.quotes_in(text)})


class _Draft:
    def __init__(self, graph: Graph, text: str) -> None:
        self._text, self._has_roles = text, graph.has_roles
        self.events = {event.id: event for event in graph.events}
        self.links, self.roots = list(graph.links), list(graph.root_causes)

    def find(self, words: str, *, may_be_own: bool = False) -> str:
        """The event with this label or id, or else the one with these words, or else a new one."""
        wanted, events = _plain(words), self.events.values()
        found = (
            [e.id for e in events if _plain(e.label or "") == wanted]
            or [e.id for e in events if e.id == words]
            or [e.id for e in events if self._is_told_by(e, wanted)]
        )
        if len(found) > 1:
            raise DoesNotApply(f"{len(found)} events have the words “{words}”; give more of them")
        if found:
            return found[0]
        quote = re.search(r"\s+".join(map(re.escape, words.split())), self._text, re.IGNORECASE)
        if not quote and not may_be_own:
            raise DoesNotApply(f"the report doesn't have the words “{words}”")
        start, end = quote.span() if quote else (0, 0)
        name = f"added-{digest(wanted)[:8]}"
        role: Role | None = "step" if self._has_roles else None
        self.events[name] = Event(id=name, start=start, end=end, label=words, role=role)
        return name

    def replace_root_causes(self, words: str) -> None:
        chosen = None if words.casefold() == NONE else self.find(words, may_be_own=True)
        if self._has_roles:
            for root in self.roots:
                self._change_role(root, "step")
        self.roots = [chosen] if chosen else []
        if chosen and (self._has_roles or len(self.events) == 1):
            self._change_role(chosen, "root-cause")

    def set_role(self, name: str, role: Role) -> None:
        self._change_role(name, role)
        if role != "root-cause":
            self.roots = [root for root in self.roots if root != name]
        elif name not in self.roots:
            self.roots.append(name)
            if len(self.roots) > MOST_ROOT_CAUSES:
                raise DoesNotApply(f"a report has at most {MOST_ROOT_CAUSES} root causes")
        if role in AFTERMATH:
            self.links = [link for link in self.links if name not in (link.cause, link.effect)]

    def unlink(self, cause: str, effect: str) -> None:
        self.links = [link for link in self.links if (link.cause, link.effect) != (cause, effect)]

    def link(self, cause: str, effect: str) -> None:
        first, second = self.events[cause], self.events[effect]
        if cause == effect:
            raise DoesNotApply("a link needs two different events")
        if first.role in AFTERMATH or second.role in AFTERMATH:
            raise DoesNotApply("a response or an action is in no link; correct its role first")
        self.unlink(cause, effect)
        self.unlink(effect, cause)
        self.links.append(link_between(first, second, probability=None, verdict=""))

    def _change_role(self, name: str, role: Role) -> None:
        changes = {"role": role, "suspected": False, "probability": None}
        addresses = self.events[name].addresses if role == "action" else ()
        self.events[name] = self.events[name].model_copy(update=changes | {"addresses": addresses})

    def _is_told_by(self, event: Event, wanted: str) -> bool:
        """A rerun may cut a statement a little wider, or a little narrower."""
        tellings = [_plain(self._text[start:end]) for start, end in event.spans]
        return any(
            wanted in telling or (telling in wanted and 2 * len(telling) > len(wanted))
            for telling in tellings
        )


def _known_category(name: str, categories: Collection[str]) -> str:
    for known in categories:
        if known.casefold() == name.casefold():
            return known
    raise DoesNotApply(f"“{name}” is not a category; they are {', '.join(categories)}")


def _plain(words: str) -> str:
    """With a space at each end, so that only whole words match."""
    return " ".join(["", *WORD.findall(words.casefold()), ""])
