"""Keeps a pair-finder that can't load its encoder from failing documents."""

import asyncio
import logging

from butfor.serving.probes import Probes
from butfor_services.pair_finder.scoring import load_encoder
from butfor_shared.errors import BadInput

log = logging.getLogger("butfor")

TRY_AGAIN_AFTER_SECONDS = 15.0


class EncoderLoader:
    def __init__(self, probes: Probes) -> None:
        self._probes, self._loading, self._is_loaded = probes, asyncio.Lock(), False

    async def wait(self) -> None:
        """Returns once the encoder is loaded. After a failure, the replica is unready till then."""
        async with self._loading:
            while not self._is_loaded:
                try:
                    await asyncio.to_thread(load_encoder)
                    self._is_loaded, self._probes.problem = True, None
                except BadInput as error:
                    log.error("pair-finder is not ready: %s", error)
                    self._probes.problem = str(error)
                    await asyncio.sleep(TRY_AGAIN_AFTER_SECONDS)
