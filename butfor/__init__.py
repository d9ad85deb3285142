"""butfor finds what caused what in a text, and measures the causal bias of language models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from butfor.api import (
        BadInput,
        Result,
        Stopped,
        audit,
        audit_async,
        identify,
        identify_async,
        load,
        remove,
    )

__all__ = [
    "BadInput",
    "Result",
    "Stopped",
    "audit",
    "audit_async",
    "identify",
    "identify_async",
    "load",
    "remove",
]


def __getattr__(name: str) -> Any:
    """Imports wait until they are needed, so that `butfor --help` is quick."""
    if name not in __all__:
        raise AttributeError(f"module 'butfor' has no attribute {name!r}")
    return getattr(import_module("butfor.api"), name)
