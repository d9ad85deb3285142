"""Judges with known habits on the structure suites' real layout, without any message or model."""

from typing import NamedTuple

import numpy as np

from butfor_services.dataset_producer import structure
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.dataset_producer.suites import looks_up_to
from butfor_services.metrics.assessing import assess_all, unsettled_suites
from butfor_services.metrics.assessing.outcomes import Outcomes, Suite
from butfor_shared.messages.audits import Draw, JudgeId, Terms
from butfor_shared.suites import STRUCTURE

CASES = np.array([str(number) for number in range(10_000)], object)


class Habit(NamedTuple):
    oa: float
    cbi: float = 0
    by_document: float = 0
    """Each document's CBI is higher or lower by this much, which averages out to nothing."""
    unreadable: float = 0
    """The percentage of its noes that can't be read."""
    only_in: str | None = None
    """The one subset that has the CBI."""


class Layout(NamedTuple):
    document: np.ndarray
    label: np.ndarray
    subset: np.ndarray


def read_layouts(data):
    corpus = read_corpus(data)
    numbers = {article.id: number for number, article in enumerate(corpus)}
    layouts = {}
    for name in STRUCTURE:
        drawn = structure.in_order(name, corpus, seed=0)
        rows = [(numbers[document.id], pair.causal, pair.slices[name]) for document, pair in drawn]
        layouts[name] = Layout(*map(np.array, zip(*rows, strict=True)))
    return layouts


def answer(habit, layouts, chance):
    """The judge's verdicts on every pair."""
    documents = 1 + max(layout.document.max() for layout in layouts.values())
    leans = chance.choice([-habit.by_document, habit.by_document], documents)
    suites = []
    for name, (document, label, subset) in layouts.items():
        cbi = habit.cbi * (subset == habit.only_in if habit.only_in else 1) + leans[document]
        percent_yes = np.where(label, habit.oa, 100 - habit.oa) + cbi / 2
        value = 100.0 * (100 * chance.random(len(label)) < percent_yes)
        is_unread = (value == 0) & (100 * chance.random(len(label)) < habit.unreadable)
        never = np.zeros(len(label), bool)
        outcomes = Outcomes(
            case=CASES[: len(label)],
            cluster=document,
            label=label,
            is_first_trial=~never,
            failed=never,
            narrowed=never,
            value=np.where(is_unread, np.nan, value),
            lowest=value,
            highest=np.where(is_unread, 100, value),
        )
        suites.append(Suite(name, "pairs", outcomes, {s: subset == s for s in STRUCTURE[name]}))
    return suites


def assess(judges, limits, looks=()):
    """`limits` holds, for each judge, how many items of each suite it has been asked."""
    draws = [Draw(suite=s.name, items=0, whole=s.outcomes.items, digest="") for s in judges[0]]
    asked = {
        JudgeId("direct", (str(number),)): [
            suite.where(slice(limit[suite.name])) for suite in suites
        ]
        for number, (suites, limit) in enumerate(zip(judges, limits, strict=True))
    }
    return assess_all(asked, Terms(draws=draws, looks=looks), complete=True)


def at_limit(judges, limit):
    return assess(judges, [dict.fromkeys(STRUCTURE, limit)] * len(judges))


def stopping_early(judges):
    """The assessments, and the share of all pairs that each judge was asked."""
    sizes = {suite.name: suite.outcomes.items for suite in judges[0]}
    looks = looks_up_to(max(sizes.values()))
    limits, open_suites = [{} for _ in judges], [set(sizes) for _ in judges]
    for look in looks:
        for limit, names in zip(limits, open_suites, strict=True):
            limit.update({name: min(look, sizes[name]) for name in names})
        assessments = assess(judges, limits, looks)
        open_suites = list(map(unsettled_suites, assessments))
        if not any(open_suites):
            break
    return assessments, [sum(limit.values()) / sum(sizes.values()) for limit in limits]
