"""Given events on MECI (Lai et al. 2022), whose direct links people labelled.

Nothing is fitted or tuned on it. BUTFOR_DATA must hold its English development articles in meci/.
"""

from itertools import combinations

import numpy as np
from sklearn.metrics import roc_auc_score

import butfor
from benchmarks.tools import data_folder, size
from butfor_shared.accuracy import count, f1


def read_article(path):
    """Each sentence gets a line. The file lists every causal pair, and some of the others."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    (sentences,) = (row[1:] for row in rows if row[0] == "Text")
    events = [
        {"id": name, "start": int(start), "end": int(start) + len(word)}
        for _, name, word, _, start in (row for row in rows if row[0] == "Event")
    ]
    causes = {
        frozenset((a, b)): {"CauseEffect": a, "EffectCause": b, "NoRel": None}[kind]
        for _, a, b, kind, *_ in (row for row in rows if row[0] == "Relation")
    }
    pairs = []
    for a, b in combinations([event["id"] for event in events], 2):
        ends = frozenset((a, b))
        cause, slices = causes.get(ends), {"listed": "yes" if ends in causes else "no"}
        pairs.append({"a": a, "b": b, "causal": bool(cause), "cause": cause, "slices": slices})
    return {"id": path.name, "text": "\n".join(sentences), "events": events, "pairs": pairs}


def run():
    files = sorted(data_folder("meci").glob("meci/*.tsvx"))[: size(None, 2)]
    articles = [read_article(path) for path in files]
    texts = {article["id"]: article["text"] for article in articles}
    verdicts = list(butfor.identify(articles, method="encoder").verdicts)
    between = [texts[v.document][slice(*sorted((v.a_span[0], v.b_span[0])))] for v in verdicts]
    near = np.array(["\n" not in text for text in between])
    labels, causal, probabilities, distances = np.array(
        [(v.label, v.causal, v.probability, v.distance) for v in verdicts]
    ).T
    listed = np.array([v.slices["listed"] == "yes" for v in verdicts])
    subsets = {
        "within sentences": near,
        "all pairs": np.ones_like(near),
        "listed pairs within sentences": listed & near,
        "listed pairs": listed,
    }
    for name, rows in subsets.items():
        auc = roc_auc_score(labels[rows], probabilities[rows])
        by_distance = roc_auc_score(labels[rows], -distances[rows])
        found = f1(count(labels[rows], causal[rows]))
        counts = f"{rows.sum()} pairs, {labels[rows].sum():.0f} causal"
        yield (
            f"MECI, {name}: {counts}",
            f"AUC {auc:.3f}, by distance {by_distance:.3f}; F1 {found:.1f}",
        )
