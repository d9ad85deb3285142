"""butfor finds what caused what in a text, and measures the causal bias of language models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from butfor.api import audit, audit_async, identify, identify_async, load, remove
    from butfor.asking import ask
    from butfor.checks import Checked, check, check_async
    from butfor.results.result import Result
    from butfor_services.graph_builder.what_if import WhatIf
    from butfor_shared.errors import BadInput, Stopped

__all__ = [
    "BadInput",
    "Checked",
    "Result",
    "Stopped",
    "WhatIf",
    "ask",
    "audit",
    "audit_async",
    "check",
    "check_async",
    "identify",
    "identify_async",
    "load",
    "remove",
]

_HOMES = {
    "BadInput": "butfor_shared.errors",
    "Checked": "butfor.checks",
    "Stopped": "butfor_shared.errors",
    "WhatIf": "butfor.asking",
    "ask": "butfor.asking",
    "check": "butfor.checks",
    "check_async": "butfor.checks",
}
"""The modules of the names that aren't in butfor.api."""


def __getattr__(name: str) -> Any:
    """Imports wait until they are needed, so that each command loads only its own part."""
    if name not in __all__:
        raise AttributeError(f"module 'butfor' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "butfor.api")), name)
