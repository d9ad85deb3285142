import asyncio
import signal

import pytest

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
