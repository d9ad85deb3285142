"""What the gateway needs of a provider. Each provider is one file in this folder."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from butfor_shared.messages import Form, Sample, Usage, Wording
from butfor_shared.settings import ModelSettings, ProviderSettings


class Target(NamedTuple):
    """A model, and what the gateway's own settings say of it."""

    name: str
    provider: str
    entry: ProviderSettings
    limits: ModelSettings
    timeout: float | None = None
    built_in: bool = True


class Order(NamedTuple):
    """One call to make."""

    wording: Wording
    temperature: float
    max_tokens: int
    samples: int = 1
    probabilities: bool = False
    only_probabilities: bool = False
    seed: int = 0
    form: Form = "yes-no"


class Output(NamedTuple):
    samples: tuple[Sample, ...]
    usage: Usage | None
    temperature: float | None
    first_token: dict[str, float] | None = None
    thought: bool = False
    """Whether the provider says that the model reasoned before it answered."""
    snapshot: str | None = None
    billed: float | None = None
    """US dollars, if the provider says."""


class Adapter(ABC):
    in_process = False
    is_free = False
    host: str | None = None
    address: str | None = None
    revision: str | None = ""
    """What tells the model from another of its name. None if the server could not be asked."""
    reports_cost = False
    price_list: str | None = None
    """The provider's id in genai-prices."""
    concurrency = 32
    most_samples = 1
    gives_probabilities = False
    least_mass = 0.5
    """How much of the first token's probability yes and no must hold to replace sampling."""
    caches_from: int | None = None
    """The length, in characters, from which a passage may be cached."""
    usual_cap: ClassVar[dict[Form, int]] = {
        "yes-no": 256,
        "score": 1024,
        "text": 256,
        "paragraph": 1024,
        "json": 4096,
    }

    def __init__(self, target: Target) -> None:
        self.name = target.name
        self.options = target.limits.options

    @abstractmethod
    def check(self) -> None:
        """Raises BadInput if no call could succeed, and finds the revision. Calls no model."""

    @abstractmethod
    async def call(self, order: Order) -> Output:
        """Makes one attempt, and raises a Failure that says what to do next."""

    @abstractmethod
    async def close(self) -> None: ...


def spell_out_schema(wording: Wording) -> Wording:
    """For a model that can't be held to a schema."""
    if not wording.reply_schema:
        return wording
    demand = f"Reply with one JSON object that fits this JSON Schema:\n{wording.reply_schema}"
    question = f"{wording.question}\n\n{demand}"
    return wording.model_copy(update={"question": question, "reply_schema": ""})
