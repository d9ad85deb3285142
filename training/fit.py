"""Fit the encoder's shipped weights: python -m training.fit --data DIR"""

import random
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import torch

from butfor_services.pair_finder.encoder.folds import HELD_OUT
from butfor_services.pair_finder.encoder.heads import WEIGHTS, Heads
from butfor_services.pair_finder.encoder.scorer import Output, Scorer
from training.calibrate import calibrate
from training.examples import Example, report_examples, training_examples
from training.features import CACHE, FeatureCache
from training.fit_scorer import fit_scorer
from training.fit_tagger import fit_tagger

MEMBERS = 5


def fit(examples: Sequence[Example], tagger_only: Sequence[Example]) -> Heads:
    """Each scorer leaves out another fifth of the groups, on which it is then calibrated."""
    random.seed(0)
    torch.manual_seed(0)
    heads = Heads(MEMBERS)
    vectors = torch.cat([example.features.mentions.vectors for example in examples]).float()
    heads.mean, heads.deviation = vectors.mean(0), vectors.std(0)
    # The tagger's own texts are few and hold its hardest cases, so each counts three times.
    fit_tagger(heads, [*examples, *tagger_only, *tagger_only, *tagger_only])

    groups = dict.fromkeys(example.group for example in examples)
    part = {group: place % MEMBERS for place, group in enumerate(groups)}
    # A news article with no links at all is one whose links were never marked.
    labelled = [e for e in examples if e.style is Output.REPORT or e.causes.any()]
    unseen = []
    for member, scorer in enumerate(heads.scorers):
        assert isinstance(scorer, Scorer)
        fit_scorer(scorer, heads, [e for e in labelled if part[e.group] != member])
        unseen += [(scorer, e) for e in examples if part[e.group] == member]
    for style in (Output.NEWS, Output.REPORT):
        calibrate(heads, style, [(scorer, e) for scorer, e in unseen if e.style is style])
    return heads


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds eventstoryline/")
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the backbone's features")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="where to write them")
    parser.add_argument("--only", choices=HELD_OUT, action="append", help="fit just this set")
    arguments = parser.parse_args()
    cache = FeatureCache(arguments.cache)
    examples = training_examples(arguments.data, cache)
    tagger_only = report_examples("tagger", cache, every_sentence=True)
    arguments.weights.mkdir(parents=True, exist_ok=True)
    for name in arguments.only or HELD_OUT:
        heads = fit([e for e in examples if e.group not in HELD_OUT[name]], tagger_only)
        heads.save(name, arguments.weights)
        print(f"fitted {name}", flush=True)


if __name__ == "__main__":
    main()
