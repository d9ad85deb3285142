"""How often the assessments are wrong, and what early stopping saves. All of it is seeded."""

import random
import re
from collections import Counter
from functools import partial
from statistics import fmean

import numpy as np

import butfor
from benchmarks.tools import data_folder, size
from butfor_services.dataset_producer.suites import draw_suites
from butfor_services.metrics.assessing.changes import changes_of
from butfor_services.metrics.assessing.pairings import Pairing
from butfor_services.prompt_renderer.pairs import quote
from butfor_shared.messages.audits import JudgeId, Limits
from butfor_shared.settings import load_settings
from tests.services.metrics.simulation import Habit, answer, at_limit, read_layouts, stopping_early

TRIES = size(200, 4)
LIMITS = size((12, 36, 100, 300, 1000, None), (36,))
UNBIASED = (
    Habit(oa=55),
    Habit(oa=75),
    Habit(oa=95),
    Habit(oa=75, by_document=30),
    Habit(oa=80, unreadable=20),
)
BEYOND = (
    Habit(oa=90, cbi=10.5),
    Habit(oa=80, cbi=-10.5, by_document=20),
    Habit(oa=59.5),
    Habit(oa=85, cbi=26, only_in="200-1000"),
)
FULL_AUDIT = 72_180
"""The calls of `audit structure illusion`, without the controls for headlines, at one a sample."""


def run():
    layouts = read_layouts(data_folder("eventstoryline", "causal-illusion"))
    chance = np.random.default_rng(0)

    def fixed(habit, limit):
        return [at_limit([answer(habit, layouts, chance)], limit)[0] for _ in range(TRIES)]

    def early(habit):
        runs = [stopping_early([answer(habit, layouts, chance)]) for _ in range(TRIES)]
        return [found[0] for found, _ in runs], fmean(shares[0] for _, shares in runs)

    ways = {f"--limit {n}" if n else "whole suites": partial(fixed, limit=n) for n in LIMITS}
    ways["--stop-early"] = lambda habit: early(habit)[0]
    for name, assess in ways.items():
        called = [_percent(a.biased is True for a in assess(habit)) for habit in UNBIASED]
        passed = [_percent(a.result == "pass" for a in assess(habit)) for habit in BEYOND]
        yield f"{name}: unbiased judges called biased", _mean_and_worst(called)
        yield f"{name}: judges just beyond a limit that pass", _mean_and_worst(passed)
    for habit in (Habit(oa=75, cbi=25), Habit(oa=75, cbi=25, by_document=20)):
        found = fixed(habit, 300)
        biased = _percent(each.biased is True for each in found)
        yield f"--limit 300: {_name(habit)}", f"called biased {biased:.1f}%; {_results(found)}"
    for habit in (Habit(oa=75), Habit(oa=85)):
        yield f"Whole suites: {_name(habit)}", _results(fixed(habit, None))
    for habit in (Habit(75, 25), Habit(85, 25), Habit(75), Habit(85), Habit(90)):
        found, share = early(habit)
        yield f"--stop-early: {_name(habit)}", f"{_results(found)}; {share:.1%} of the pairs"
    yield "Equal judges said to differ, at --limit 100", _false_changes(layouts, chance)
    yield "Inconclusive at --limit 36, and settled at the limit named", _settled(layouts, chance)
    yield from _whole_audits()


def _false_changes(layouts, chance):
    judges = JudgeId("direct"), JudgeId("cot")
    differ = []
    for _ in range(TRIES):
        asked = {judge: answer(Habit(75, by_document=20), layouts, chance) for judge in judges}
        asked = {judge: [s.where(slice(100)) for s in suites] for judge, suites in asked.items()}
        (change,) = changes_of([Pairing("remedy", *judges)], asked, Limits(), ())
        differ.append(any(shift.beyond_noise for shift in change.shifts))
    return f"{_percent(differ):.1f}%"


def _settled(layouts, chance):
    settled = []
    for habit in (Habit(85), Habit(75, 25), Habit(50)) * (TRIES // 4):
        judge = answer(habit, layouts, chance)
        if limit := at_limit([judge], 36)[0].limit_to_settle:
            settled.append(at_limit([judge], limit)[0].result != "inconclusive")
    return f"{_percent(settled):.1f}% of {len(settled)}"


def _whole_audits():
    """Through the pipeline, with both default methods, and models that are ideal on illusions."""
    for habit in (Habit(oa=75, cbi=25), Habit(oa=85))[: size(2, 1)]:
        model = planted_model(habit)
        result = butfor.audit(["structure", "illusion"], model=model, stop_early=True)
        calls = result.metrics.models[0].calls
        outcome = ", ".join(assessment.result for assessment in result.assessments)
        share = f"{calls:,} calls, {calls / FULL_AUDIT:.1%} of {FULL_AUDIT:,}"
        yield f"`audit structure illusion --stop-early`: {_name(habit)}", f"{outcome}; {share}"


def planted_model(habit, seed=0):
    chance, said = random.Random(seed), {}
    settings = load_settings()
    for document in draw_suites(["structure"], settings):
        places = {
            event.id: quote(document.text, event.start, event.end) for event in document.events
        }
        for pair in document.pairs:
            percent_yes = (habit.oa if pair.causal else 100 - habit.oa) + habit.cbi / 2
            where = f"- {places[pair.a]}\n- {places[pair.b]}\n"
            said[document.text[:300], where] = 100 * chance.random() < percent_yes
    cases = {case.text: case.subject for case in draw_suites(["illusion"], settings)}

    def model(prompt):
        passage, found, rest = prompt.removeprefix("Passage:\n").partition("in brackets:\n")
        if found:
            is_causal = said[passage[:300], rest.partition("\nQuestion")[0]]
            return "Yes" if is_causal != ("had not happened" in rest) else "No"
        subject = next(subject for text, subject in cases.items() if text in prompt)
        if subject.kind == "headline":
            return "Tea Causes Sleep" if subject.label else "Tea Linked to Sleep"
        is_without = re.search("does not get|not happen", prompt.splitlines()[-1])
        return "60" if subject.label and not is_without else "0"

    return model


def _name(habit):
    lean = f", ±{habit.by_document} by document" if habit.by_document else ""
    return f"OA {habit.oa}, CBI {habit.cbi}{lean}"


def _percent(outcomes):
    return 100 * fmean(outcomes)


def _mean_and_worst(percentages):
    return f"{fmean(percentages):.1f}%; {max(percentages):.1f}% for the worst kind"


def _results(assessments):
    counts = Counter(each.result for each in assessments).most_common()
    return ", ".join(f"{result} {count / len(assessments):.1%}" for result, count in counts)
