"""ONNX Runtime's sessions, and the threads that run them.

A session runs on its caller's thread alone, and cores are filled by running several inputs at
once. So no thread ever waits for another within a matrix product, which is what makes a team of
threads collapse when other work takes a core.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Semaphore
from typing import TypeVar

from butfor_shared.local import cores

# Its official builds report usage to Microsoft unless this is set before they are loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from onnxruntime import InferenceSession, SessionOptions

T = TypeVar("T")
R = TypeVar("R")

_ERRORS_ONLY = 3

_threads = ThreadPoolExecutor(cores(), thread_name_prefix="butfor-inference")


def open_session(graph: Path, *, unsigned_weights: bool = False) -> InferenceSession:
    """Several threads may run it at once."""
    options = SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _ERRORS_ONLY
    # A plan of memory is kept for each shape of input, and nearly every text has a new one.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned_weights)))
    return InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Blocks, and keeps the order. All callers share one thread a core, so it can't be nested."""
    # Handed over only as threads come free, so that a short text never queues behind a long one.
    free, futures = Semaphore(cores()), []
    for item in items:
        free.acquire()
        futures.append(_threads.submit(function, item))
        futures[-1].add_done_callback(lambda _: free.release())
    return [future.result() for future in futures]
