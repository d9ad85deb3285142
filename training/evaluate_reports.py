"""Measure the encoder on the test texts: python -m training.evaluate_reports"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from butfor_services.metrics.bias import calibration_error
from butfor_services.pair_finder.encoder import Encoder
from butfor_services.pair_finder.encoder.heads import WEIGHTS
from butfor_services.pair_finder.encoder.text import Span, snap, split_sentences
from training.markup import TEXTS, MarkedText, read_texts
from training.measures import Floats, f1, verdict_f1


def pair_table(encoder: Encoder, marked: MarkedText) -> dict[str, Floats]:
    spans = [mark.head for mark in marked.marks]
    reading = encoder.read(marked.text, spans)
    pairs = list(combinations(range(len(spans)), 2))
    a, b = np.array(pairs).T
    scores, steps = reading.score(pairs), marked.steps()
    sentence = np.array([place for place, _ in snap(spans, split_sentences(marked.text))])
    word = np.array([len(marked.text[:start].split()) for start, _ in spans])
    group = {event: place for place, events in enumerate(reading.same_event()) for event in events}
    return {
        "probability": scores.sum(axis=1),
        "verdict": scores.sum(axis=1) > reading.threshold,
        "steps": np.minimum(steps[a, b], steps[b, a]),
        "right way": (scores[:, 0] > scores[:, 1]) == (steps[a, b] < steps[b, a]),
        "distance": word[b] - word[a],
        "near": sentence[a] == sentence[b],
        "grouped": np.array([group[x] == group[y] for x, y in pairs]),
        "same": marked.same()[a, b],
    }


def report_pairs(encoder: Encoder, texts: Sequence[MarkedText]) -> None:
    tables = [pair_table(encoder, marked) for marked in texts]
    table = {name: np.concatenate([t[name] for t in tables]) for name in tables[0]}
    causal, near = np.isfinite(table["steps"]), table["near"] > 0
    for kind, labels in {"chains": causal, "stated links": table["steps"] == 1}.items():
        for reach, rows in {"all pairs": near | ~near, "same sentence": near}.items():
            print(
                f"  {kind}, {reach}: {rows.sum()} pairs, {labels[rows].sum()} causal,"
                f" AUC {roc_auc_score(labels[rows], table['probability'][rows]):.3f},"
                f" by distance {roc_auc_score(labels[rows], -table['distance'][rows]):.3f}"
            )
    print(f"  verdicts    {verdict_f1(table['verdict'] > 0, causal)}")
    print(f"  ECE         {calibration_error(table['probability'], causal):.3f}")
    print(f"  direction   {100 * table['right way'][causal].mean():.1f}%")
    same = table["same"] > 0
    print(f"  same event  {verdict_f1(table['grouped'] > 0, same)} of {same.sum()} pairs")


def report_events(encoder: Encoder, texts: Sequence[MarkedText]) -> None:
    """A marked event is found if its phrase holds a detected head; any second one is wrong."""
    count: Counter[str] = Counter()
    for marked in texts:
        events = encoder.read(marked.text).events
        count.update(found=len(events), gold=len(marked.marks))
        for mark in marked.marks:
            if event := next((e for e in events if _within(e.span, mark.phrase)), None):
                count["right"] += 1
                count["phrase"] += event.phrase == mark.phrase
                count["unreal"] += not mark.factual
                count["doubted"] += event.factual < 0.5
                count["caught"] += event.factual < 0.5 and not mark.factual
    print(f"  events      {f1(count['right'], count['found'], count['gold'])}")
    print(f"  phrases     {100 * count['phrase'] / count['right']:.1f}% exact")
    if count["unreal"]:
        print(f"  not factual {f1(count['caught'], count['doubted'], count['unreal'])}")


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    encoder = Encoder(weights=parser.parse_args().weights)
    for path in sorted((TEXTS / "test").glob("*.txt")):
        print(path.stem)
        report_pairs(encoder, read_texts(path))
        report_events(encoder, read_texts(path))


if __name__ == "__main__":
    main()
