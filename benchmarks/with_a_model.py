"""The first root cause: keyless, from a model asked directly, and from butfor with that model.

    python -m benchmarks.with_a_model MODEL DATA FOLDER [development]

It prints the automatic counts, and writes FOLDER/answers.jsonl, to judge by reading.
"""

import asyncio
import json
import sys
from collections import Counter
from pathlib import Path

import butfor
from butfor_services.decision_aggregator.reports.proposals import read_root_cause
from butfor_services.prompt_renderer.templating import fill
from butfor_shared.messages import Variant
from tests.fakes.questions import ask_directly
from training.statements.trials import labelled_trials

NONE = (None, None)


def choose_reports(half, data):
    """The shortest software reports of 120 words or more with a cause, and ten with none."""

    def shortest(trials, least=120):
        software = (t for t in trials if t.id.startswith("post-mortems") and words(t) >= least)
        return sorted(software, key=words)

    def words(trial):
        return len(trial.text.split())

    trials = labelled_trials(half, data)
    without = sorted(trials["None, where the report has none"], key=words)
    without += shortest(trials["None, with the cause cut out"])
    return [*shortest(trials["Root cause right"])[:30], *without[:10]]


def identify(trial, out, **options):
    document = {"id": "report", "text": trial.text, "blocks": trial.blocks}
    return butfor.identify([document], out=out, **options).graphs[0]


def first_root_cause(graph, text):
    """Its label, and its quote."""
    event = next((e for e in graph.events if [e.id] == graph.root_causes[:1]), None)
    return (event.label, text[event.start : event.end]) if event else NONE


def asked_directly(model, text):
    """The question that butfor puts to a small model, with the answer taken as it is."""
    wording = fill("causes/root-cause", Variant(), text)
    answer = asyncio.run(
        ask_directly(model, "paragraph", wording.question, lead=wording.lead, passage=text)
    )
    assert not answer.error, answer.error
    reply = answer.values[0] or ""
    proposal = read_root_cause(model, [((0, len(text)), reply)], text)
    if proposal.problem:
        return reply, reply
    return next(((reply, text[slice(*event.span)]) for event in proposal.root_causes), NONE)


def answers(trial, model, folder):
    """The ablations are worked out from the witnesses, with no new call."""
    keyless = first_root_cause(identify(trial, folder / "keyless"), trial.text)
    graph = identify(trial, folder / "model", model=model, concurrency=1, timeout=900)
    assert graph.status == "decided", graph.note
    witness = graph.witnesses[-1]
    proposed = (witness.root_cause, trial.text[slice(*witness.span)]) if witness.span else NONE
    p1, p2 = witness.p_factual or 0, witness.p_counterfactual or 0
    return {
        "keyless": keyless,
        "asked directly": asked_directly(model, trial.text),
        "butfor with the model": first_root_cause(graph, trial.text),
        "its answer, if the text bears it out": proposed,
        "that, if P1 > 0.5": proposed if p1 > 0.5 else NONE,
        "that, if P1 - P2 > 0": proposed if p1 > p2 else NONE,
    }


def main(model, data, folder, half="test"):
    right, lines = Counter(), []
    for number, trial in enumerate(choose_reports(half, Path(data))):
        found = answers(trial, model, Path(folder, str(number)))
        for system, (_, quote) in found.items():
            right[system, bool(trial.answers)] += trial.is_right(quote)
        labelled = [trial.text[start:end] for start, end in trial.answers]
        lines.append(json.dumps({"id": trial.id, "labelled": labelled, **found}) + "\n")
    Path(folder, "answers.jsonl").write_text("".join(lines))
    print("| | Root cause right, of 30 | None, of 10 |\n|---|---|---|")
    for system in found:
        print(f"| {system} | {right[system, True]} | {right[system, False]} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
