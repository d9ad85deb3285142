"""How far the second reading is from one report's labels."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout

from butfor_services.pair_finder.statements.heads import ROLES, SECOND_LAYERS, WIDTH, Heads
from butfor_services.pair_finder.statements.model import load_windows
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.rereading import lay_out, shortlist
from butfor_shared.sentences import Span
from training.statements.losses import answer_loss
from training.statements.network import Network
from training.statements.reports import Report, shared_length, states_an_answer

KINDS = (*ROLES, "suspected")
LAYERS = SECOND_LAYERS | {"kind": (WIDTH, len(KINDS))}
"""Telling what else a sentence is helps the fit. That head doesn't ship."""


def rereading_loss(network: Network, example: tuple[Report, Reading]) -> Tensor:
    """The shortlist is drawn with noise, and always holds a right answer if there is one."""
    report, reading = example
    answers = report.answers
    is_right = np.array([states_an_answer(s.span, answers) for s in reading.sentences])
    noisy = reading.sentence_answers + np.random.gumbel(size=len(is_right))
    if is_right.any() and not is_right[shortlist(reading, noisy)].any():
        noisy[np.where(is_right, noisy, -np.inf).argmax()] = np.inf
    window, *_ = lay_out(load_windows(), reading, shortlist(reading, noisy))

    states = network(window)
    sentences = dropout(torch.from_numpy(window.sentence_averages()) @ states, 0.1)
    scores = Heads(dict(network.layers.named_parameters()), torch).second_answer(sentences, states)
    spans = [reading.sentences[number].span for number in window.firsts]
    kinds = network.layers["kind"](sentences).log_softmax(1)
    likelihoods = [row[_kinds(report, span)].mean() for row, span in zip(kinds, spans, strict=True)]
    return answer_loss(scores, spans, report) - torch.stack(likelihoods).mean()


def _kinds(report: Report, sentence: Span) -> list[int]:
    kinds = [
        "suspected" if event.suspected else event.role
        for event in report.events
        if any(shared_length(sentence, mention) for mention in event.mentions)
    ]
    return [KINDS.index(kind) for kind in kinds or [report.aftermath_at(sentence)]]
