"""Whether the first root cause is right on real reports, beside two baselines.

It needs the data that docs/accuracy.md lists, in BUTFOR_DATA, and torch for the baselines.
"""

import butfor
from benchmarks.release import unpack_release
from benchmarks.tools import data_folder
from training.statements.trials import labelled_trials, public_trials


def graphs_of(trials):
    documents = [
        {"id": str(number), "text": trial.text, "blocks": [b.model_dump() for b in trial.blocks]}
        for number, trial in enumerate(trials)
    ]
    return butfor.identify(documents).graphs


def first_root_causes(trials):
    return [g.labels[g.root_causes[0]] if g.root_causes else None for g in graphs_of(trials)]


def run():
    from training.statements.baselines import earlier_release, question_answering

    data, release = data_folder("post-mortems", "accidents"), unpack_release()
    accidents = labelled_trials("test-accidents", data)
    sets = labelled_trials("test", data) | {f"Accidents: {n}": t for n, t in accidents.items()}
    for name, trials in (sets | public_trials(data)).items():
        answers = {"butfor": first_root_causes(trials), "0.2.0": earlier_release(trials, release)}
        if trials[0].answers:
            answers["question answering"] = question_answering(trials)
        counts = (
            f"{system} {sum(t.is_right(quote) for t, quote in zip(trials, quotes, strict=True))}"
            for system, quotes in answers.items()
        )
        yield f"{name}, of {len(trials)}", "; ".join(counts)
