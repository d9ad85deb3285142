"""Models from the Hugging Face hub or a folder, run in this process but off the event loop."""

import asyncio
import logging
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from butfor_services.model_gateway.adapters import Adapter, Order, Output, Target, spell_out_schema
from butfor_services.model_gateway.failures import Failure, Stop
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.local import require_local, run_locally
from butfor_shared.messages import Form

if TYPE_CHECKING:
    from butfor_services.model_gateway.adapters.hf.engine import Engine

log = logging.getLogger("butfor")

Waiting = tuple[Order, asyncio.Future[Output]]


class HuggingFace(Adapter):
    in_process = True
    is_free = True
    concurrency = 64
    most_samples = 16
    gives_probabilities = True
    # Yes and no are read exactly, however low they rank, so little of the mass will do.
    least_mass = 0.02
    usual_cap: ClassVar[dict[Form, int]] = {
        "yes-no": 16,
        "score": 48,
        "text": 64,
        "paragraph": 384,
        "json": 2048,
    }

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        folder = Path(self.name).expanduser()
        self._source = str(folder) if folder.is_dir() else self.name
        self.revision = _revision_of(folder) if folder.is_dir() else None
        self._context = target.limits.context
        self._engine: Engine | None = None
        self._waiting: list[Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    def check(self) -> None:
        require_local("a model in this process")
        if Path(self._source, "config.json").is_file():
            return
        from huggingface_hub import hf_hub_download

        try:
            # The cache keeps each commit's files in a folder named after it.
            self.revision = Path(hf_hub_download(self.name, "config.json")).parent.name
        except Exception as error:
            raise BadInput(
                "unknown model: it is not a folder with a config.json, and the Hugging Face hub "
                f"did not give it ({type(error).__name__}); check the name, and HF_TOKEN if needed"
            ) from None

    async def call(self, order: Order) -> Output:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((order._replace(wording=spell_out_schema(order.wording)), result))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        output: Output = await result
        return output._replace(snapshot=f"{self.name}@{(self.revision or '')[:12]}")

    async def close(self) -> None:
        if self._worker:
            self._worker.cancel()
        self._engine = None

    async def _work(self) -> None:
        while self._waiting:
            # Lets the orders that were waiting for the last batch's slots come in.
            await asyncio.sleep(0.002)
            orders = [order for order, _ in self._waiting]
            try:
                results = await run_locally(self._run, orders)
            except Exception as error:
                reason = " ".join(f"{type(error).__name__}: {error}".split())[:400]
                results = dict.fromkeys(range(len(orders)), Stop(f"it can't be run ({reason})"))
            for index in sorted(results):
                result, future = results[index], self._waiting[index][1]
                if isinstance(result, Failure) and not future.done():
                    future.set_exception(result)
                elif isinstance(result, Output) and not future.done():
                    future.set_result(result)
            self._waiting = [entry for entry in self._waiting if not entry[1].done()]

    def _run(self, orders: list[Order]) -> dict[int, Output | Failure]:
        from butfor_services.model_gateway.adapters.hf.loading import load

        if self._engine is None:
            log.info("Loading %s, which is downloaded on first use", self.name)
            self._engine = load(self._source, self._context, self.revision)
        return self._engine.run_some(orders)


def _revision_of(folder: Path) -> str:
    """Training rewrites the files, and reading gigabytes of them to find that out would be slow."""
    files = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
    return digest([(name, found.st_size, found.st_mtime_ns) for name, found in files])
