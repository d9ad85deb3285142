"""Runs a coroutine to its end, also from a notebook, whose own event loop is already running."""

import asyncio
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

if sys.platform == "win32":
    from asyncio import new_event_loop

    STOP_SIGNALS = (signal.SIGTERM,)
else:
    from uvloop import new_event_loop

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C, SIGTERM or SIGHUP cancels it, lets it tidy up, and raises KeyboardInterrupt."""
    # The cores are busy with inference, and NumPy's own threads would only spin beside it.
    with threadpool_limits(1, user_api="blas"):
        return _run_in_thread(coroutine) if _is_in_loop() else _run_here(coroutine)


def _run_here(coroutine: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        try:
            return runner.run(_until_signalled(coroutine))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None


def _is_in_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


async def _until_signalled(coroutine: Coroutine[Any, Any, T]) -> T:
    loop, task = asyncio.get_running_loop(), asyncio.create_task(coroutine)
    with _on_stop_signals(lambda: loop.call_soon_threadsafe(task.cancel)):
        return await task


@contextmanager
def _on_stop_signals(stop: Callable[[], object]) -> Iterator[None]:
    """A signal that the program handles itself, or ignores as under nohup, is left alone."""
    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in STOP_SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, lambda number, frame: stop())
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)


def _run_in_thread(coroutine: Coroutine[Any, Any, T]) -> T:
    loop = new_event_loop()
    task = loop.create_task(coroutine)
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, task).result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        loop.close()
