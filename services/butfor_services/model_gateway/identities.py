"""Which model an answer came from, so that none stands in for another model's."""

from typing import NamedTuple

from butfor_services.model_gateway.adapters import Adapter
from butfor_shared.ids import digest
from butfor_shared.messages import Wording
from butfor_shared.settings import ModelSettings


class Origin(NamedTuple):
    model: str
    settings: str
    """Covers the name and the settings that change answers. It was all that 0.2.0 kept."""
    server: str
    """Covers those, and the address."""
    revision: str | None
    """None if the server could not be asked."""

    @property
    def identity(self) -> str:
        return digest(self.server, self.revision)


def origin_of(model: str, adapter: Adapter, limits: ModelSettings) -> Origin:
    settings = digest(model, limits.options, limits.context)
    return Origin(model, settings, digest(settings, adapter.address), adapter.revision)


def answer_key(identity: str, wording: Wording, temperature: float) -> str:
    if wording.system or wording.reply_schema:
        return digest(identity, wording.whole, temperature, wording.system, wording.reply_schema)
    return digest(identity, wording.whole, temperature)
