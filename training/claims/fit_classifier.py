"""Fits the classifier of a claim's strength."""

import argparse
import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from butfor_shared.claims import WEIGHTS
from butfor_shared.claims.models import CLASSIFIER_LAYERS, Tokens
from butfor_shared.messages.verdicts import CLAIMS
from butfor_shared.sentences import split_sentences
from training.claims.labels import LABELS, headline_rows, read_labels
from training.claims.network import Network, fit
from training.claims.wordings import ASSERTED, HEDGED, word
from training.statements.labels import anchor, read_report

EPOCHS = 3
WORDED = 100
"""How many sentences each epoch draws anew from the labelled relations."""
OPENINGS = (
    "Our findings suggest that",
    "These results indicate that",
    "This study shows that",
    "In conclusion,",
    "However,",
    "CONCLUSIONS:",
    "In this cohort of 1,204 Korean adults with chronic kidney disease,",
    "Among postmenopausal women with early breast cancer,",
    "In the present study,",
    "Despite these limitations,",
    "In overweight children and adolescents (aged 8-17 years),",
)
ENDINGS = (
    "in patients with T2DM",
    "in this high-risk population",
    "among community-dwelling older adults in rural China",
    "during the first 12 months of follow-up",
    "in a real-world clinical setting",
    "in women undergoing surgery for stage II-III disease",
)


def real_headlines(data: Path) -> Iterator[tuple[str, str]]:
    for row in csv.DictReader((LABELS / "headlines.csv").read_text().splitlines()):
        yield headline_rows(row["file"], data)[int(row["row"]) - 1][0], row["claim"]


def real_sentences(data: Path) -> Iterator[tuple[str, str]]:
    """A sentence is known by its letters' count and checksum. One that is gone is passed over."""
    for label in map(json.loads, (LABELS / "sentences.jsonl").read_text().splitlines()):
        text = read_report(label["id"], data).text
        sentences = (text[start:end] for start, end in split_sentences(text))
        if found := next((s for s in sentences if anchor("", s)[1:] == label["at"][1:]), None):
            yield found, label["claim"]


def written() -> Iterator[tuple[str, str]]:
    for part in f"\n{(LABELS / 'strengths.txt').read_text()}".split("\n# ")[1:]:
        claim, *texts = part.strip().split("\n")
        yield from ((text, claim) for text in texts)


def varied(text: str, rng: Random) -> str:
    """The same claim at the length of a paper's sentences, or in the case of a headline."""
    if not text.endswith("."):
        return text.title() if rng.random() < 0.3 else text
    if text[1].islower() and ":" not in text and rng.random() < 0.3:
        text = f"{rng.choice(OPENINGS)} {text[0].lower()}{text[1:]}"
    return f"{text[:-1]} {rng.choice(ENDINGS)}." if rng.random() < 0.25 else text


def worded(data: Path, rng: Random) -> Iterator[tuple[str, str]]:
    """Two events with a cause between them, a hedged one, or only their order."""
    chains = [relation.chain for one in read_labels("real", data) for relation in one.relations]
    wordings = {
        "direct": ASSERTED,
        "conditional": HEDGED,
        "none": ["{A}", "{B}", "{A}, and later {B}", "the cause of {b} is unknown"],
    }
    while True:
        [claim] = rng.choices(list(wordings), [3, 2, 2])
        cause, effect, *_ = rng.choice(chains)
        yield word(rng.choice(wordings[claim]), cause, effect), claim


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    rng, tokens = Random(0), Tokens()
    torch.manual_seed(0)
    real = [*real_headlines(args.data), *real_sentences(args.data)]
    ours, endless = list(written()), worded(args.data, rng)
    print("real", Counter(claim for _, claim in real), "written", Counter(c for _, c in ours))
    epochs = []
    for _ in range(EPOCHS):
        texts = [*real, *((varied(text, rng), claim) for text, claim in ours)]
        texts += [next(endless) for _ in range(WORDED)]
        epochs.append([(tokens.of_claim(text), CLAIMS.index(claim)) for text, claim in texts])
    network = Network(CLASSIFIER_LAYERS, updated_layers=7, classes=len(CLAIMS))
    fit(network, epochs, batch=16, rate=1.5e-3)
    network.save(args.out)


if __name__ == "__main__":
    main()
