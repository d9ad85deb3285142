"""One thread for all in-process models: each already uses every core, or the whole GPU."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Args = TypeVarTuple("Args")

NEEDS_LOCAL = (
    'local models need torch and transformers; in butfor\'s folder, run pip install ".[local]"'
)

_thread = ThreadPoolExecutor(1, thread_name_prefix="butfor-model")


async def run_locally(function: Callable[[*Args], T], *args: *Args) -> T:
    return await asyncio.get_running_loop().run_in_executor(_thread, function, *args)
