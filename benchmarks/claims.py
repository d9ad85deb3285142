"""Measures the claim classifier on public data; docs/accuracy.md has the results."""

import argparse
import csv
import hashlib
import random
import time
from collections import Counter
from pathlib import Path
from typing import cast

from butfor_shared.claims import CAUSAL, classify, classify_afresh
from butfor_shared.messages import Claim
from training.claims.labels import headline_rows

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


def report(labelled: list[tuple[str, Claim]]) -> None:
    classify_afresh("This loads the model")
    start = time.process_time()
    pairs = [(label, classify_afresh(text)) for text, label in labelled]
    speed = len(pairs) / (time.process_time() - start)

    confusion = Counter(pairs)
    rng = random.Random(SEED)
    resampled = sorted(macro_f1(Counter(rng.choices(pairs, k=len(pairs)))) for _ in range(1000))
    print(f"{len(pairs)} texts, {speed:.0f} per CPU-second")
    print(f"macro-F1 {macro_f1(confusion):.3f} (95%: {resampled[25]:.3f}-{resampled[-26]:.3f})")
    print(f"{'label':14}", *(f"{claim:>13}" for claim in CLAIMS), "   F1")
    for label in CLAIMS:
        counts = (f"{confusion[label, claim]:13}" for claim in CLAIMS)
        print(f"{label:14}", *counts, f"{f1(confusion, label):5.2f}")


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_headlines(data: Path, name: str) -> list[str]:
    return [row[0] for row in headline_rows(name, data)]


def score_sentences(data: Path, half: str) -> None:
    rows = read_csv(data / "claim-strength" / "pubmed_causal_language_use.csv")
    labelled = [(row["sentence"], CLAIMS[int(row["label"])]) for row in rows]
    report([(text, label) for text, label in labelled if half_of(text) == half])


def score_headlines(data: Path) -> None:
    headlines = {name: read_headlines(data, name) for name in PUBLISHED_RATES}
    print(f"{'causal, %':20} found published difference")
    for name, published in PUBLISHED_RATES.items():
        claims = Counter(map(classify, headlines[name]))
        found = 100 * sum(claims[claim] for claim in CAUSAL) / claims.total()
        print(f"{name:20} {found:5.1f} {published:9.1f} {found - published:+10.1f}")

    print("\nAgainst model labels:")
    rows = read_csv(Path(__file__).with_name("claims_model_labels.csv"))
    report([(headlines[r["file"]][int(r["row"]) - 1], cast(Claim, r["claim"])) for r in rows])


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
