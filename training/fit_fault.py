"""Fit the probe that tells how much a word reads like part of a report's root cause."""

import json

import torch
from sklearn.linear_model import LogisticRegression

from butfor_services.dataset_producer.inputs import read_documents
from butfor_services.pair_finder.encoder.heads import Heads
from training.features import FeatureCache, Features
from training.markup import TEXTS

FOLDER = TEXTS / "postmortems"
Blamed = tuple[Features, list[bool]]


def read_postmortems(cache: FeatureCache) -> list[Blamed]:
    """Each report's words, and which of them state its root cause."""
    known, found = json.loads((FOLDER / "root_causes.json").read_text(encoding="utf-8")), []
    for report in read_documents(sorted(FOLDER.glob("*.md"))):
        text, quotes = report.text, known[report.id.rpartition("/")[2]]["quotes"]
        spans = [range(at, at + len(quote)) for quote in quotes if (at := text.find(quote)) >= 0]
        features = cache.get(text, [], every_sentence=True)
        found.append((features, [any(w.start in span for span in spans) for w in features.words]))
    return found


def fit_fault(heads: Heads, reports: list[Blamed]) -> None:
    vectors = heads.standardise(torch.cat([features.vectors for features, _ in reports]))
    blamed = torch.tensor([word for _, words in reports for word in words])
    kept = blamed | (torch.arange(len(blamed)) % 4 == 0)
    model = LogisticRegression(C=0.002).fit(vectors[kept].numpy(), blamed[kept].numpy())
    heads.fault.load_state_dict(
        {"weight": torch.tensor(model.coef_), "bias": torch.tensor(model.intercept_)}
    )
