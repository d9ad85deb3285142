"""Fits the model that holds a claim against a source's sentences."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from random import Random

import torch

from butfor_services.pair_finder.claims.evidence import Sentences
from butfor_services.pair_finder.claims.findings import FINDINGS, WEIGHTS
from butfor_shared.claims.models import Tokens
from training.claims.graphs import from_graphs
from training.claims.labels import DEVELOPMENT, Labelled, read_labels
from training.claims.network import Example, Network, fit
from training.claims.studies import studies
from training.claims.wordings import claims_of, retold

ROOM = 140
"""Tokens of evidence. Checking shows more, but time to fit grows with it."""
GRAPHS = 130
"""How many of the reports that are labelled for root causes give claims too."""
# Entailment, neutral and contradiction in the model's own classifier, for each of FINDINGS.
START = ((1, 0, 0), (0.1, 0.6, 0), (0, 0.5, 0), (0.2, 0, 0.5), (0, 0.6, 0.6))


def examples_of(sources: list[Labelled], rng: Random) -> Iterator[Example]:
    tokens = Tokens()
    for labelled in sources:
        sentences = Sentences(labelled.source.text, labelled.source.blocks, tokens)
        for claim, finding in claims_of(labelled, rng):
            evidence = sentences.tokens_of(sentences.bearing_on(claim, ROOM), ROOM)
            yield tokens.of_pair(evidence, claim), FINDINGS.index(finding)


def retold_examples(sources: list[Labelled], count: int, rng: Random) -> list[Example]:
    relations = [labelled.relations for labelled in sources if labelled.relations]
    strangers = [relation.chain[0] for found in relations for relation in found]
    reports = (retold(rng.choice(relations), strangers, rng) for _ in range(count))
    return short_examples(chain.from_iterable(reports))


def short_examples(claims: Iterable[tuple[str, str, str]]) -> list[Example]:
    """From sources that are shown whole."""
    tokens = Tokens()
    return [
        (tokens.of_pair(tokens.of(source), claim), FINDINGS.index(finding))
        for source, claim, finding in claims
    ]


def fitted_sources(data: Path) -> tuple[list[Labelled], list[Labelled]]:
    """The real ones, and the written ones."""
    real, written = (list(read_labels(name, data)) for name in ("real", "written"))
    del real[DEVELOPMENT]
    return real, written


def first_pass(network: Network, data: Path) -> None:
    """Mostly short reports, which teach the classes cheaply."""
    rng = Random(0)
    real, written = fitted_sources(data)
    short = [*retold_examples(real + written, 700, rng), *examples_of(written, rng)]
    whole = [*examples_of(real + written, rng)]
    rng.shuffle(short)
    own = network.backbone.model.classifier
    network.head.weight.data = torch.tensor(START) @ own.weight.float()
    network.head.bias.data = torch.tensor(START) @ own.bias.float()
    quarter = len(short) // 4
    fit(network, [short[quarter:], short[:quarter] + whole], batch=8, rate=8e-4)


def second_pass(network: Network, data: Path) -> None:
    """Mostly real reports, with claims in more varied words."""
    rng = Random(1)
    real, written = fitted_sources(data)
    kept_back = {one.source.text for one in list(read_labels("real", data))[DEVELOPMENT]}
    free = [*read_labels("freely-worded", data), *from_graphs(data, GRAPHS, rng)]
    free = [one for one in free if one.source.text not in kept_back]
    examples = [
        *examples_of(real + written + free, rng),
        *retold_examples(real + written, 200, rng),
    ]
    examples += short_examples(studies(220, rng))
    print(Counter(FINDINGS[finding] for _, finding in examples), sum(len(i) for i, _ in examples))
    fit(network, [examples], batch=8, rate=6e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--first", type=Path, help="Weights from the first pass, to go on from.")
    args = parser.parse_args()
    torch.manual_seed(0)
    network = Network(layers=12, updated_layers=9, classes=len(FINDINGS))
    if args.first:
        network.load(args.first)
    else:
        first_pass(network, args.data)
    second_pass(network, args.data)
    network.save(args.out)


if __name__ == "__main__":
    main()
