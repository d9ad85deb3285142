"""A Python function as the model. It takes the prompt, and returns the reply."""

import asyncio
import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from butfor_services.model_gateway.adapters import Adapter, Order, Output, Target, spell_out_schema
from butfor_services.model_gateway.adapters.function_revision import revision_of
from butfor_services.model_gateway.failures import Failure
from butfor_shared.errors import BadInput
from butfor_shared.messages import Sample

ModelFunction = Callable[[str], Any]
ModelTables = Mapping[str, Mapping[str, Any]]
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")


def name_functions(
    models: str | ModelFunction | Iterable[str | ModelFunction], tables: ModelTables
) -> tuple[str | list[str], ModelTables]:
    """Replaces each function by a name, under which the models' tables then hold it."""
    if isinstance(models, str):
        return models, tables
    names, tables = [], dict(tables)
    for model in [models] if callable(models) else models:
        if isinstance(model, str):
            names.append(model)
            continue
        name = first = "python/" + getattr(model, "__name__", type(model).__name__).strip("<>")
        if name in names:
            name = f"{first}-{len(names) + 1}"
        names.append(name)
        tables[name] = {**tables.get(name, {}), "function": model}
    return names, tables


class Function(Adapter):
    in_process = True

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        if target.limits.function is None:
            raise BadInput("a function can be the model only in Python, as in model=my_function")
        self._function = target.limits.function
        self.revision = revision_of(self._function)
        # A plain function may not be safe to call from several threads.
        self.concurrency = 8 if inspect.iscoroutinefunction(self._function) else 1

    def check(self) -> None:
        """Only a call could show a fault."""

    async def call(self, order: Order) -> Output:
        wording = spell_out_schema(order.wording)
        prompt = f"{wording.system}\n\n{wording.whole}" if wording.system else wording.whole
        try:
            reply = await asyncio.to_thread(self._function, prompt)
            if inspect.isawaitable(reply):
                reply = await reply
        except Exception as error:
            raise Failure(f"it raised {type(error).__name__}: {_without_keys(error)}") from None
        if not isinstance(reply, str | int | float | None):
            raise Failure(f"it returned a {type(reply).__name__}, and must return the reply's text")
        return Output((Sample(text="" if reply is None else str(reply)),), None, None)

    async def close(self) -> None:
        """The function's resources are its owner's."""


def _without_keys(error: Exception) -> str:
    text = str(error)
    for name, value in os.environ.items():
        if SECRET_NAME.search(name) and len(value) >= 8:
            text = text.replace(value, "[key]")
    return " ".join(text.split())[:400]
