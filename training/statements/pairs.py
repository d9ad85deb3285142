"""Fits the head that links statements, merges retellings and ties actions to causes."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from butfor_services.pair_finder.statements.events import worth_keeping
from butfor_services.pair_finder.statements.heads import LAYERS, Heads, PairScores
from butfor_services.pair_finder.statements.reading import Reading
from training.statements.reports import LabelledEvent, Report

EPOCHS, REPORTS_PER_STEP = 10, 4
UNLABELLED = 0.2
"""The weight of a pair with an unlabelled end. It is taken to be unrelated, but may not be."""


def fit_pairs(readings: Sequence[tuple[Report, Reading]]) -> dict[str, Tensor]:
    """On the statements that the reading itself finds, wrong ones included."""
    random.seed(0)
    torch.manual_seed(0)
    examples = []
    for report, reading in readings:
        events = [report.event_at(clause.span) for clause in reading.clauses]
        labelled = {row for row, event in enumerate(events) if event and event.role != "response"}
        if len(rows := sorted(labelled.union(worth_keeping(reading, [])))) > 1:
            inputs = map(torch.from_numpy, reading.pair_inputs(rows))
            examples.append((*inputs, *pair_targets(report, [events[row] for row in rows])))

    layers = nn.ModuleDict({n: nn.Linear(*LAYERS[n]) for n in LAYERS if n.startswith("pair_")})
    heads = Heads(dict(layers.named_parameters()), torch)
    optimiser = torch.optim.AdamW(layers.parameters(), 2e-3, weight_decay=0.1, fused=True)
    steps = EPOCHS * len(examples) // REPORTS_PER_STEP
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(EPOCHS):
        random.shuffle(examples)
        for number, (vectors, roles, features, targets, weights) in enumerate(examples, start=1):
            scores = heads.pairs(dropout(vectors, 0.4), roles, features)
            (pair_loss(scores, targets, weights) / len(vectors)).backward()
            if number % REPORTS_PER_STEP == 0:
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
    return dict(layers.state_dict())


def pair_targets(report: Report, events: Sequence[LabelledEvent | None]) -> tuple[Tensor, Tensor]:
    """What each of PairScores should say of statements of these events, and how much it counts."""
    follows = {event.id: report.follows(event.id) for event in report.events}

    def relations(a: LabelledEvent | None, b: LabelledEvent | None) -> list[bool]:
        if not (a and b):
            return [False] * len(PairScores._fields)
        return [b.id in a.causes, b.id in follows[a.id], a is b, b.id in a.addresses]

    targets = torch.tensor([[relations(a, b) for b in events] for a in events]).float()
    known = torch.tensor([event is not None for event in events])
    planned = torch.tensor([bool(event and event.role == "action") for event in events])
    happened = ~planned[:, None] & ~planned & ~torch.eye(len(events), dtype=torch.bool)
    asked = torch.stack([happened, happened, happened, planned[:, None] & ~planned], dim=-1)
    return targets, asked * torch.where(known[:, None] & known, 1, UNLABELLED)[..., None]


def pair_loss(scores: PairScores, targets: Tensor, weights: Tensor) -> Tensor:
    log_odds = torch.stack(scores, dim=-1)
    return binary_cross_entropy_with_logits(log_odds, targets, weights, reduction="sum")
