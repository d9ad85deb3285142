import asyncio
import signal

import numpy  # noqa: F401  Loads the library whose threads are counted.
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from butfor.run.loops import run_blocking


@pytest.mark.parametrize(
    ("handler", "is_stopped"), [(signal.SIG_DFL, True), (signal.SIG_IGN, False)]
)
def test_sighup_is_an_interrupt_unless_it_is_ignored(handler, is_stopped):
    steps = []

    async def work():
        try:
            signal.raise_signal(signal.SIGHUP)
            await asyncio.sleep(0.05)
            steps.append("finished")
        finally:
            steps.append("tidied")

    before = signal.signal(signal.SIGHUP, handler)
    try:
        run_blocking(work())
    except KeyboardInterrupt:
        steps.append("interrupted")
    finally:
        assert signal.signal(signal.SIGHUP, before) == handler
    assert steps == (["tidied", "interrupted"] if is_stopped else ["finished", "tidied"])


def numpys_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_numpy_has_one_thread_during_a_run_and_gets_its_own_back():
    async def during():
        return numpys_threads()

    with threadpool_limits(2, user_api="blas"):
        assert run_blocking(during()) == {1}
        assert numpys_threads() == {2}
