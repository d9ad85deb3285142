"""What the models that run in this process share: a thread, and the cores."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import TypeVar, TypeVarTuple

from butfor_shared.errors import BadInput

T = TypeVar("T")
Args = TypeVarTuple("Args")

_thread = ThreadPoolExecutor(1, thread_name_prefix="butfor-model")


async def run_locally(function: Callable[[*Args], T], *args: *Args) -> T:
    """One call at a time, since each already uses every core, or the whole GPU."""
    return await asyncio.get_running_loop().run_in_executor(_thread, function, *args)


def require_local(what: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise BadInput(f'{what} needs the extra `local`; run pip install "butfor[local]"')


def cores() -> int:
    """How many threads may compute at once: OMP_NUM_THREADS, or the cores of this process."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdigit() and int(limit) > 0:
        return int(limit)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
