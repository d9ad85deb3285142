import re
from collections import Counter

import butfor
from butfor.asking import ask
from butfor_services.dataset_producer import incidents
from butfor_services.dataset_producer.actual_causes import stories
from butfor_shared.halpern_pearl import DOES_NOT_HAPPEN, actual_causes, evaluate, undone
from butfor_shared.settings import load_settings
from tests.support import document

METHODS = ["direct", "potential-outcomes", "actual-cause"]
REDUNDANT = {"overdetermination", "early pre-emption", "late pre-emption"}


def ideal(seen):
    """Works each answer out from the story's causal model."""
    story = next(each for each in incidents.incidents(0) if each.text in seen.prompt)
    model, question = story.model, seen.question
    event = next(event for event in story.asked if story.names[event] in question)
    if question.startswith("Question: Did"):
        return "Yes" if any(event in cause for cause in actual_causes(model, "outcome")) else "No"
    without = undone(model, event)
    if seen.schema:
        is_backup = "b" in model and not evaluate({**without, "b": DOES_NOT_HAPPEN})["outcome"]
        return {"backups": [story.names["b"].removeprefix("the ")] if is_backup else []}
    for held in re.findall(r'has no effect: "(.*)"', seen.prompt):
        name = next(name for name, words in story.names.items() if words == f"the {held}")
        without = {**without, name: DOES_NOT_HAPPEN}
    return "Yes" if evaluate(without)["outcome"] else "No"


def test_with_an_ideal_model_only_the_papers_method_fails_and_only_on_redundant_causes(
    provider, monkeypatch
):
    monkeypatch.setattr(incidents, "STORIES_PER_CASE", 2)
    provider.respond = ideal
    result = butfor.audit("actual-causes-fresh", model="openai/m", method=METHODS)
    assert Counter(v.label for v in result.verdicts) == {True: 48, False: 48}
    wrong = Counter((v.method, v.slices["case"]) for v in result.verdicts if v.causal != v.label)
    assert wrong == {("potential-outcomes", case): 2 for case in REDUNDANT}
    assert len({row.subset for row in result.metrics.pairs}) == len(incidents.PLOTS) + 1


def test_the_suite_has_every_story_that_people_judged(data):
    judged = [c for c in stories(load_settings(data=data)) if c.slices["case"].startswith("people")]
    assert len(judged) == 187
    assert not any("Options:" in case.text or case.subject.question in case.text for case in judged)


TWO_FAULTS = "A flood and a fire each would have been enough. The outage lasted a day."


def two_faults(backup):
    def respond(seen):
        other = "fire" if '"flood"' in seen.question else "flood"
        if seen.schema:
            return {"backups": [backup or other]}
        if "Did" in seen.question:
            return "Yes" if '"outage"' in seen.question else "No"
        return "No" if "held off" in seen.prompt else "Yes"

    return respond


def identify(method):
    report = document("d", TWO_FAULTS, ("flood", "fire", "outage"))
    return butfor.identify([report], model="openai/m", method=method, out=method)


def test_two_faults_that_each_sufficed_are_both_causes(provider):
    provider.respond = two_faults(backup=None)
    assert identify("potential-outcomes").graphs[0].root_causes == []
    result = identify("actual-cause")
    [graph] = result.graphs
    assert (graph.root_causes, graph.events[-1].needs) == (["e1", "e2"], "any")
    answer = ask(result, "the flood")
    assert (answer.would_have_happened, answer.kind) == (True, "redundant")


def test_a_backup_that_is_not_in_the_text_is_not_held_fixed(provider):
    provider.respond = two_faults(backup="an earthquake nearby")
    assert identify("actual-cause").graphs[0].links == []
    assert not any("held off" in call.prompt for call in provider.calls)
