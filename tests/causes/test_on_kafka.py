import butfor
from tests.causes.reports import ROOT, TEXT, capable
from tests.causes.test_actual_cause import TWO_FAULTS, two_faults
from tests.support import document


def test_questions_that_take_several_rounds_give_the_same_on_both_transports(
    cluster, provider, monkeypatch
):
    on_reports, on_pairs = capable(), two_faults(backup=None)
    provider.respond = lambda s: on_reports(s) if "incident report" in s.prompt else on_pairs(s)
    cluster.serve("all", "--model", "openai/m")
    # The report is long enough for the broker to store its text apart from its messages.
    report = {"id": "raw", "text": TEXT + "The team met and talked the week over.\n" * 110}
    given = document("given", TWO_FAULTS, ("flood", "fire", "outage"))

    def run(name):
        read = butfor.identify([report], model="openai/m", out=f"{name}-raw")
        asked = butfor.identify([given], model="openai/m", method="actual-cause", out=name)
        return [*read.graphs, *asked.graphs], [*read.verdicts, *asked.verdicts]

    remote = run("remote")
    monkeypatch.delenv("BUTFOR_KAFKA")
    assert remote == run("local")
    raw, pairs = remote[0]
    assert ([raw.labels[name] for name in raw.root_causes], pairs.events[-1].needs) == (
        [ROOT],
        "any",
    )
