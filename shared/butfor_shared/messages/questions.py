"""A question on its way to a model and back: prompt, request, reply, evidence."""

from functools import lru_cache
from operator import not_
from typing import Literal

from pydantic import Field

from butfor_shared import topics
from butfor_shared.ids import digest
from butfor_shared.messages.base import Frozen, Message

Arm = Literal["factual", "counterfactual"]
Form = Literal["yes-no", "score", "text", "paragraph", "json"]
"""What a reply is read as. `text` is one line, a headline; `json` is one object."""
Spans = tuple[tuple[int, int], ...]
GAP = "[...]"


class Ask(Frozen):
    """What is being asked, and how to sample it."""

    sweep: str
    attempt: int
    item: str
    variant: str
    question: str
    arm: Arm
    form: Form
    reasoned: bool = Field(description="Whether reasoning is asked for before the answer.")
    samples: int
    temperature: float
    exact: bool = Field(description="Whether token probabilities may not replace sampling.")
    seed: int
    max_tokens: int | None
    reply_tokens: int | None = Field(
        default=None, exclude_if=not_, description="Room for the reply, if not its form's usual."
    )


class Wording(Frozen):
    """A prompt's text, in parts, so that its passage can be cached or narrowed."""

    lead: str = ""
    passage: str = ""
    question: str
    focus: Spans = Field(default=(), description="What narrowing keeps.")
    system: str = Field(default="", exclude_if=not_, description="The system prompt.")
    reply_schema: str = Field(
        default="", exclude_if=not_, description="The JSON Schema that the reply must fit, as JSON."
    )

    @property
    def prefix(self) -> str:
        return self.lead + self.passage

    @property
    def whole(self) -> str:
        return self.lead + self.passage + self.question

    @property
    def prefix_id(self) -> str:
        return _prefix_id(self.lead, self.passage)

    def narrowed(self, kept: Spans) -> "Wording":
        """With only these parts of the passage, and a mark at each gap."""
        pieces = [GAP] if kept[0][0] > 0 else []
        for start, end in kept:
            pieces.append(self.passage[start:end])
            if end < len(self.passage):
                pieces.append(GAP)
        return self.model_copy(update={"passage": " ".join(pieces), "focus": ()})


_prefix_id = lru_cache(maxsize=128)(digest)


class Asking(Message):
    ask: Ask
    wording: Wording

    @property
    def key(self) -> str:
        """Prompts with one passage go to one replica, which holds that passage's cache."""
        return self.wording.prefix_id


class Prompt(Asking):
    kind: Literal["prompt"] = "prompt"
    models: tuple[str, ...]

    @property
    def topic(self) -> str:
        return topics.prompts(self.ask.arm)


class Request(Asking):
    """Asks one model for samples of one prompt. The gateway decides how to get them."""

    kind: Literal["request"] = "request"
    model: str

    @property
    def topic(self) -> str:
        return topics.requests(self.model)


class Usage(Frozen):
    input: int = Field(default=0, description="All prompt tokens, cached ones included.")
    cached: int = 0
    cache_written: int = 0
    output: int = Field(default=0, description="All generated tokens, reasoning included.")

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


class Sample(Frozen):
    text: str
    truncated: bool = False
    refused: bool = Field(default=False, exclude_if=not_, description="By the provider's account.")


class Call(Frozen):
    """One call to a model, and what it gave."""

    id: str
    samples: tuple[Sample, ...]
    first_token: dict[str, list[float]] | None = Field(
        description="The log probability of each spelling of yes and of no, if they are trusted."
    )
    weighed: bool = Field(description="Whether token probabilities were asked for.")
    temperature: float | None = Field(description="Null if the model doesn't take one.")
    max_tokens: int
    usage: Usage
    cost: float | None = Field(description="US dollars; null if the price is unknown.")
    kept: Spans = Field(default=(), exclude_if=not_, description="If the passage was narrowed.")
    narrowed_to: str | None = Field(default=None, description="What 0.2.0 gave in place of `kept`.")
    error: str | None = Field(default=None, description="Why a paid call can't be used.")
    snapshot: str | None = Field(
        default=None, exclude_if=not_, description="The model's name, as its provider returned it."
    )
    at: float | None = Field(default=None, exclude_if=not_, description="Seconds since 1970.")

    @property
    def narrowed(self) -> bool:
        return bool(self.kept) or self.narrowed_to is not None

    def shown(self, wording: Wording) -> str | None:
        """The passage as the model saw it, if it had to be narrowed."""
        return wording.narrowed(self.kept).passage if self.kept else self.narrowed_to


class Reply(Asking):
    kind: Literal["reply"] = "reply"
    id: str = Field(description="Covers the model, its server, the prompt and the temperature.")
    model: str
    calls: tuple[Call, ...]
    spare: tuple[Call, ...] = Field(default=(), description="Paid for, but of no use here.")
    error: str | None = None

    @property
    def topic(self) -> str:
        return topics.replies(self.ask.arm)


class Answer(Frozen):
    """What one model said to one question. Yes is 1, no is 0, and unreadable is null."""

    question: str
    model: str
    reply: str
    values: tuple[float | str | None, ...] = ()
    p_yes: float | None = Field(default=None, description="From tokens, in place of values.")
    how: Literal["probabilities", "one call", "separate calls"] | None = None
    temperature: float | None = None
    truncated: int = Field(default=0, description="Unreadable values that were cut off.")
    refused: int = Field(default=0, exclude_if=not_, description="Those that were refusals.")
    hedged: int = Field(default=0, exclude_if=not_, description='Those like "it depends".')
    narrowed: bool = False
    error: str | None = None
    snapshot: str | None = Field(
        default=None, exclude_if=not_, description="The model's name, as its provider returned it."
    )


class Evidence(Message):
    kind: Literal["evidence"] = "evidence"
    item: str
    variant: str
    answer: Answer
    attempt: int | None = Field(default=None, description="Of the sweep; 0.2.0 did not say.")

    @property
    def topic(self) -> str:
        return topics.EVIDENCE

    @property
    def key(self) -> str:
        return self.item
