"""Measure the claim classifier on public data; docs/claims.md has the results."""

import argparse
import csv
import hashlib
import random
import time
from collections import Counter
from pathlib import Path

from python_calamine import CalamineWorkbook

from butfor_services.decision_aggregator.claims import classify
from butfor_shared.messages import Claim

CLAIMS: tuple[Claim, ...] = ("none", "direct", "conditional", "correlational")  # By label number.
SEED = 0
PUBLISHED_RATES = {
    "journalist_chatgpt": 35.4,
    "journalist_claude": 17.5,
    "journalist_gemini": 28.9,
    "researcher_chatgpt": 30.1,
    "researcher_claude": 12.9,
    "researcher_gemini": 30.9,
}

Confusion = Counter[tuple[Claim, Claim]]


def half_of(sentence: str) -> str:
    """Splitting by content keeps a repeated sentence on one side."""
    digest = hashlib.sha256(f"{SEED}:{sentence}".encode()).digest()
    return "held-out" if digest[0] % 2 else "development"


def f1(confusion: Confusion, claim: Claim) -> float:
    total = sum(confusion[claim, other] + confusion[other, claim] for other in CLAIMS)
    return 2 * confusion[claim, claim] / total


def macro_f1(confusion: Confusion) -> float:
    return sum(f1(confusion, claim) for claim in CLAIMS) / len(CLAIMS)


def score_sentences(data: Path, half: str) -> None:
    path = data / "claim-strength" / "pubmed_causal_language_use.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if half_of(row["sentence"]) == half]
    start = time.process_time()
    pairs = [(CLAIMS[int(row["label"])], classify(row["sentence"])) for row in rows]
    speed = len(pairs) / (time.process_time() - start)

    confusion = Counter(pairs)
    rng = random.Random(SEED)
    resampled = sorted(macro_f1(Counter(rng.choices(pairs, k=len(pairs)))) for _ in range(1000))
    print(f"{len(pairs)} sentences, {speed:.0f} per CPU-second")
    print(f"macro-F1 {macro_f1(confusion):.3f} (95%: {resampled[25]:.3f}-{resampled[-26]:.3f})")
    print(f"{'label':14}", *(f"{claim:>13}" for claim in CLAIMS), "   F1")
    for label in CLAIMS:
        counts = (f"{confusion[label, claim]:13}" for claim in CLAIMS)
        print(f"{label:14}", *counts, f"{f1(confusion, label):5.2f}")


def score_headlines(data: Path) -> None:
    print(f"{'causal, %':20} found published difference")
    for name, published in PUBLISHED_RATES.items():
        path = data / "causal-illusion" / "headlines" / f"{name}_headlines.xlsx"
        _, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        claims = Counter(classify(str(row[0])) for row in rows)
        found = 100 * (claims["conditional"] + claims["direct"]) / len(rows)
        print(f"{name:20} {found:5.1f} {published:9.1f} {found - published:+10.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with claim-strength/ or causal-illusion/")
    parser.add_argument("part", choices=["development", "held-out", "headlines"])
    args = parser.parse_args()
    if args.part == "headlines":
        score_headlines(args.data)
    else:
        score_sentences(args.data, args.part)


if __name__ == "__main__":
    main()
