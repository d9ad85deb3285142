"""Chooses the words of a report that tell what went wrong."""

from math import sqrt

from butfor_shared.messages import Graph
from butfor_shared.messages.documents import CAUSES
from butfor_shared.sentences import split_sentences

Wordings = dict[str, float]
"""Statements, each with its weight."""

ROOTS, RETELLINGS, OTHER_CAUSES, OPENING = 0.67, 0.33, 0.4, 0.27
"""The others make up for a root cause that is vague, or is the wrong one."""
IN_CONTEXT, CAUSES_IN_CONTEXT = 0.67, 2
"""The root cause is also read with the likeliest other causes, which may say what "it" was."""
MOST_RETELLINGS, MOST_SENTENCES, OPENING_CHARACTERS = 4, 40, 400


def has_stated_cause(graph: Graph) -> bool:
    """Events that the user gave are single words as a rule, and mean too little on their own."""
    return bool(graph.root_causes) and graph.has_roles


def wordings_of(graph: Graph, text: str) -> Wordings:
    """Of a graph that has a stated cause. One that the user chose is all that counts."""
    roots = [graph.labels[name] for name in graph.root_causes]
    if "root-cause" in graph.corrected:
        return {roots[0]: 1}
    retellings, others = [], []
    for event in sorted(graph.events, key=lambda event: -(event.probability or 0)):
        if event.id in graph.root_causes:
            spans = [span for span in event.mentions if span != event.span]
            retellings += [text[start:end] for start, end in spans[:MOST_RETELLINGS]]
        elif event.role in CAUSES:
            others.append(graph.labels[event.id])
    parts = [
        (roots, ROOTS),
        ([", ".join([roots[0], *others[:CAUSES_IN_CONTEXT]])], IN_CONTEXT),
        (retellings, RETELLINGS),
        (others, OTHER_CAUSES),
        (_sentences(text[:OPENING_CHARACTERS])[:1], OPENING),
    ]
    wordings: Wordings = {}
    for statements, weight in parts:
        for statement in statements:
            wordings[statement] = wordings.get(statement, 0) + weight / sqrt(len(statements))
    return wordings


def wordings_in(text: str) -> Wordings:
    """Of a phrase, or of a report that has not been read, in which every sentence counts alike."""
    sentences = _sentences(text)[:MOST_SENTENCES] or [text]
    return dict.fromkeys(sentences, 1 / sqrt(len(sentences)))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]
