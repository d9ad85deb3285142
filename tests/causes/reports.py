"""A labelled report, a keyless reading of it, and models that know the labels more or less."""

import re
from itertools import pairwise

from butfor_services.pair_finder.pairs import Candidate, Found
from butfor_shared.messages import Event, Scores
from butfor_shared.methods import IRRELEVANT

TEXT = """\
The shop was down for an hour. On Monday we upgraded the database. The new version needs more \
memory than the server has, and the health check had been switched off. The database crashed. \
Traffic was high that day. We rolled the upgrade back. We will add a memory alert.
"""
LABELS = {
    "The new version needs more memory than the server has": ("root-cause", "The database crashed"),
    "we upgraded the database": ("trigger", "The database crashed"),
    "the health check had been switched off": ("contributing", "The shop was down for an hour"),
    "The database crashed": ("step", "The shop was down for an hour"),
    "The shop was down for an hour": ("impact", None),
    "We rolled the upgrade back": ("response", None),
    "We will add a memory alert": ("action", "The database crashed"),
}
ROOT, TRIGGER, _, STEP, IMPACT, *_ = LABELS
WRONG = "Traffic was high that day"


def keyless(text, root):
    def event(name, words, role, probability=None):
        start = text.index(words)
        span = {"start": start, "end": start + len(words)}
        return Event(id=name, label=words, role=role, probability=probability, **span)

    chain = [event("e2", STEP, "step", 0.1), event("e3", IMPACT, "impact")]
    if root:
        chain.insert(0, event("e1", root, "root-cause", 0.6))
    scores = Scores(forward=0.9, backward=0, threshold=0.5)
    pairs = [Candidate(a, b, scores=scores) for a, b in pairwise(chain)]
    return Found(pairs, tuple(chain))


def proposal(labels, each_enough=(), suspected=()):
    ids = {quote: number for number, quote in enumerate(labels)}
    events = [
        {
            "id": ids[quote],
            "role": role,
            "quote": quote,
            "label": "",
            "suspected": quote in suspected,
            "causes_each_enough": quote in each_enough,
        }
        for quote, (role, _) in labels.items()
    ]
    links = [
        {"cause": ids[quote], "effect": ids[effect], "quote": effect}
        for quote, (_, effect) in labels.items()
        if effect in ids
    ]
    return {"events": events, "links": links, "category": "Capacity"}


def statement_in(seen):
    found = re.search(r'Statement: "(.*)"', seen.prompt)
    return found and found[1]


def is_about_an_instruction(seen):
    return "such an instruction" in seen.prompt


def asks_for_the_cause(seen):
    return "What was the root cause" in seen.prompt


def capable(labels=LABELS, **marks):
    """Proposes these labels, and answers by them."""

    def respond(seen):
        if '"events" lists' in seen.prompt:
            return proposal(labels, **marks)
        if is_about_an_instruction(seen):
            return "No"
        role = labels.get(statement_in(seen), (None,))[0]
        if "root cause" in seen.question:
            return "Yes" if role == "root-cause" else "No"
        if "helped to cause" in seen.question:
            return "Yes" if role else "No"
        is_redundant = marks.get("each_enough") and "Suppose that" not in seen.prompt
        return "No" if role and not is_redundant else "Yes"

    return respond


def small(answer, confirms=(ROOT,), has_cause=True):
    """Names a cause in its own words, and says no to every counterfactual question."""

    def respond(seen):
        if asks_for_the_cause(seen):
            return answer
        if "unexplained" in seen.question:
            is_yes = not has_cause
        elif "explain why" in seen.question or "specific fault" in seen.question:
            is_yes = has_cause
        else:
            is_yes = "establish" in seen.question and statement_in(seen) in confirms
        return "Yes" if is_yes else "No"

    return respond


def passing_the_controls(respond):
    return lambda seen: capable()(seen) if IRRELEVANT in seen.prompt else respond(seen)
