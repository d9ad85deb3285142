import asyncio
import threading
import time
from collections import Counter
from contextlib import closing

import pytest

from butfor_services.metrics import exporter
from butfor_services.metrics.activity import MOST_SWEEPS, SHOWN_FOR_SECONDS, Activity
from butfor_services.metrics.labels import LONGEST_LABEL, MOST_SUBSETS, MOST_TASKS
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.readings import read_figures, read_progress
from butfor_shared.database import open_database
from butfor_shared.messages import Expected, Submitted, Verdict


def verdict(number, **fields):
    names = dict.fromkeys(("id", "item", "case", "document"), f"d{number}")
    usual = {"sweep": "s", "task": "t", "method": "direct", "models": ["p/m"], "status": "decided"}
    return Verdict(**names | usual | {"causal": True, "position": (number, 0)} | fields)


class Service:
    def __init__(self, path, database):
        self.path, self.ledger, self.activity = path, Ledger(database), Activity(database)

    def take(self, messages, age=0):
        for message in messages:
            self.ledger.record(message)
            self.activity.note(message, time.time() - age)

    def exporter(self, read=read_figures):
        return exporter.Exporter(self.path, self.activity, read)


@pytest.fixture
def service(tmp_path):
    with closing(open_database(tmp_path / "ledger")) as database:
        yield Service(tmp_path / "ledger", database)


async def shown(gauges, name, label, **wanted):
    await gauges.refresh()
    samples = [s for family in gauges.collect() for s in family.samples if s.name == name]
    return {s.labels[label]: s.value for s in samples if wanted.items() <= s.labels.items()}


async def test_a_stream_without_labels_shows_its_share_and_its_spread(service):
    service.take(verdict(n, causal=n < 25, delta_p=(n + 1) / 100) for n in range(100))
    gauges = service.exporter()
    assert await shown(gauges, "butfor_judged_causal", "subset") == {"all": 25}
    assert await shown(gauges, "butfor_cbi", "subset") == {}
    spread = await shown(gauges, "butfor_delta_p", "percentile")
    assert spread == {"5": 0.05, "25": 0.25, "50": 0.5, "75": 0.75, "95": 0.95}


async def test_a_sweep_is_open_while_it_owes_parts_or_verdicts(service):
    service.take(Expected(sweep=s, part="p", verdicts=1) for s in ("owes", "idle", "early", "done"))
    service.take([Submitted(sweep="early", parts=2), Submitted(sweep="done", parts=1)])
    service.take(verdict(0, sweep=sweep) for sweep in ("idle", "early", "done"))
    found = await shown(service.exporter(read_progress), "butfor_sweep_open", "sweep")
    assert found == {"owes": 1, "idle": 0, "early": 1, "done": 0}


async def test_endless_slices_are_pooled_and_endless_tasks_left_out(service):
    service.take(verdict(n, slices={"id": f"{'x' * 500}{n}"}, causal=n < 50) for n in range(200))
    service.take(verdict(n, task=f"task {n}") for n in range(200, 300))
    gauges = service.exporter()
    subsets = await shown(gauges, "butfor_judged_causal", "subset", task="t")
    assert (len(subsets), subsets["all"]) == (MOST_SUBSETS + 2, 25)
    assert max(map(len, subsets)) == LONGEST_LABEL
    assert len(await shown(gauges, "butfor_judged_causal", "task")) == MOST_TASKS
    assert await shown(gauges, "butfor_sweep_left_out", "sweep") == {"s": 101 - MOST_TASKS}


async def test_old_sweeps_leave_the_gauges_and_later_the_ledger(service):
    gauges = service.exporter(read_progress)
    old = [verdict(n, sweep="old") for n in range(2500)]
    service.take([*old, Expected(sweep="old", part="p", verdicts=1)], age=SHOWN_FOR_SECONDS + 60)
    service.take([verdict(0, sweep="yesterday")], age=SHOWN_FOR_SECONDS - 60)
    assert set(await shown(gauges, "butfor_sweep_open", "sweep")) == {"yesterday"}
    newer = {f"new {n}" for n in range(MOST_SWEEPS)}
    service.take(verdict(0, sweep=sweep) for sweep in newer)
    assert set(await shown(gauges, "butfor_sweep_open", "sweep")) == newer
    await service.activity.forget(quiet_for=SHOWN_FOR_SECONDS)
    assert service.ledger.progress("old") == service.ledger.progress("never")
    assert service.ledger.progress("yesterday").verdicts == 1


async def test_a_sweep_is_read_again_only_if_it_changed_and_has_rested(service, monkeypatch):
    reads = Counter()
    monkeypatch.setattr(exporter, "thread_time", lambda: 100 * reads["large"])

    def read(_, sweep):
        reads[sweep] += 1
        return []

    gauges = service.exporter(read)
    service.take(verdict(0, sweep=sweep) for sweep in ("large", "small", "finished"))
    await gauges.refresh()
    service.take(verdict(1, sweep=sweep) for sweep in ("large", "small"))
    await gauges.refresh()
    assert reads == {"large": 1, "small": 2, "finished": 1}


async def test_a_long_read_holds_up_neither_the_loop_nor_a_shutdown(service):
    began, ended = threading.Event(), threading.Event()

    def read(ledger, sweep):
        began.set()
        deadline = time.monotonic() + 20
        try:
            while time.monotonic() < deadline:
                list(ledger.lines(sweep))
        finally:
            ended.set()

    service.take(map(verdict, range(10)))
    running = asyncio.create_task(service.exporter(read).run())
    await asyncio.to_thread(began.wait)
    assert not ended.is_set()
    running.cancel()
    assert await asyncio.to_thread(ended.wait, 10)


async def test_a_sweep_that_cannot_be_summarised_spoils_no_other(service, caplog):
    service.take([verdict(0, sweep="odd", a_span=(10**400, 0), b_span=(10**400, 0)), verdict(0)])
    assert await shown(service.exporter(), "butfor_judged_causal", "sweep") == {"s": 100}
    assert "sweep odd has no gauges" in caplog.text
