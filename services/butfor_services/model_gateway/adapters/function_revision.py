"""A digest of a function's code and of the values that it reads, so an edit makes another model."""

import dis
import inspect
import re
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from logging import Logger
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType
from typing import Any

from butfor_shared.ids import digest

DEEPEST = 4
"""How many functions and objects away a value may be. Lists and the like don't count."""
MUTABLE = (list, dict, set, deque)
ADDERS = {"append", "extend", "add"}
LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
LEFT_OUT = object()


def revision_of(function: object) -> str:
    return digest(_describe(function, DEEPEST))


def _describe(thing: object, depth: int, within: frozenset[int] = frozenset()) -> object:
    """`within` holds the ids of the containers that it is in, since one may hold itself."""
    if isinstance(thing, str | bytes | int | float | PurePath | None):
        return repr(thing)
    if isinstance(thing, re.Pattern):
        return repr(thing.pattern), thing.flags
    if isinstance(thing, CodeType):
        constants = [_describe(constant, depth) for constant in thing.co_consts]
        return thing.co_code.hex(), thing.co_names, constants
    if id(thing) in within:
        return None
    if isinstance(thing, set | frozenset):
        return sorted(str(_describe(member, depth)) for member in thing)
    if isinstance(thing, tuple | list | deque | dict | MappingProxyType):
        members = list(thing.items() if isinstance(thing, Mapping) else thing)
        return [_describe(member, depth, within | {id(thing)}) for member in members]
    return [_describe(part, depth - 1, within) for part in _parts(thing)] if depth else None


def _parts(thing: object) -> Iterable[object]:
    if isinstance(thing, partial):
        return thing.func, *thing.args, *thing.keywords.items()
    if inspect.ismethod(thing):
        return thing.__func__, thing.__self__
    if isinstance(thing, FunctionType):
        keywords = (thing.__kwdefaults__ or {}).items()
        return thing.__code__, thing.__defaults__, *keywords, *_reached(thing)
    if inspect.ismodule(thing) or inspect.isclass(thing) or isinstance(thing, Logger):
        return ()
    call = type(thing).__call__ if callable(thing) else None
    return call, *_attributes(thing)


def _reached(function: FunctionType) -> Iterator[object]:
    """The variables around it that it names, and those of the user's modules."""
    names = {name for code in _codes(function.__code__) for name in code.co_names}
    values = {name: value for name, value in function.__globals__.items() if name in names}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It may have no value yet.
            values[name] = cell.cell_contents
    is_own = _is_own(function)
    state = _only_written([function]) if is_own else values.keys() & function.__globals__.keys()
    for name, value in sorted(values.items()):
        yield LEFT_OUT if name in state and isinstance(value, MUTABLE) else value
        if inspect.ismodule(value) and _is_own(value):
            yield [vars(value)[each] for each in sorted(names & vars(value).keys())]


def _attributes(thing: object) -> Iterator[object]:
    """An object's own, and those of the user's classes. A library's private ones are its state."""
    classes = [each for each in type(thing).__mro__ if _is_own(each)]
    shared = [(name, value) for each in classes for name, value in vars(each).items()]
    logs = _only_written(value for _, value in shared if isinstance(value, FunctionType))
    values: dict[str, Any] = {name: value for name, value in shared[::-1] if name[:2] != "__"}
    for name, value in (values | dict(getattr(thing, "__dict__", {}))).items():
        is_state = name in logs or (name.startswith("_") and not classes)
        yield LEFT_OUT if is_state and isinstance(value, MUTABLE) else value


def _only_written(functions: Iterable[FunctionType]) -> set[str]:
    """The names of logs and tallies, as in `calls.append(prompt)` and `counts[word] += 1`.

    They change with every call, and no reply comes from them.
    """
    written, read = set[str](), set[str]()
    for code in (code for function in functions for code in _codes(function.__code__)):
        steps = list(dis.get_instructions(code))
        for step, first, second in zip(steps, steps[1:], [*steps[2:], steps[-1]], strict=False):
            if step.opname in {"LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR"}:
                adds = first.opname in {"LOAD_ATTR", "LOAD_METHOD"} and first.argval in ADDERS
                sets = second.opname == "STORE_SUBSCR" or (second.opname, second.arg) == ("COPY", 2)
                has_one_key = not isinstance(first.argval, tuple)  # Python 3.13 joins two loads.
                (written if adds or (sets and has_one_key) else read).add(step.argval)
    return written - read


def _codes(code: CodeType) -> Iterator[CodeType]:
    """It, and the comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _is_own(thing: object) -> bool:
    """Whether the user wrote it. What was typed at a prompt or in a notebook has no file."""
    module = inspect.getmodule(thing)
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None)
    return file is not None and not file.startswith(LIBRARIES)
