"""Each topic: what it carries, who uses it, and how a record on it is read."""

from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from butfor_shared import messages as m
from butfor_shared import topics
from butfor_shared.errors import explain
from butfor_shared.messages.audits import Assessed
from butfor_shared.messages.control import Spending
from butfor_shared.messages.findings import Finding, GraphOpened

LARGEST_MESSAGE = 8 * 2**20
COMMAND, ANYONE = "the command", "every service"
RENDERER, GATEWAY, AGGREGATOR = "prompt-renderer", "model-gateway", "decision-aggregator"
FINDER, BUILDER, METRICS = "pair-finder", "graph-builder", "metrics"
ARMS = ("factual", "counterfactual")
SAMPLERS = tuple(f"{arm}-sampler" for arm in ARMS)
CARRY_TEXT = (COMMAND, FINDER, RENDERER, *SAMPLERS, GATEWAY, AGGREGATOR)


class Topic(NamedTuple):
    messages: tuple[type[m.Message], ...]
    writers: tuple[str, ...]
    group: str | None = None
    """The service whose replicas share the topic's work."""
    followers: tuple[str, ...] = ()
    """Those that read all of it, in no group."""
    holds_text: bool = True


# In the order in which work flows.
TOPICS = {
    topics.DOCUMENTS: Topic((m.Document,), writers=(COMMAND,), group=FINDER),
    topics.SUMMARIES: Topic((m.Item,), writers=(COMMAND, AGGREGATOR), group=FINDER),
    topics.ITEMS: Topic((m.Item,), writers=(COMMAND, FINDER, AGGREGATOR), group=RENDERER),
    "waiting.*": Topic((m.Item,), writers=(RENDERER,), group=RENDERER),
    **{
        topics.prompts(arm): Topic((m.Prompt,), writers=(RENDERER,), group=f"{arm}-sampler")
        for arm in ARMS
    },
    "requests.*": Topic((m.Request,), writers=SAMPLERS, group=GATEWAY),
    **{
        topics.replies(arm): Topic(
            (m.Reply,), writers=(GATEWAY,), group=f"{arm}-sampler", followers=(COMMAND,)
        )
        for arm in ARMS
    },
    topics.EVIDENCE: Topic(
        (m.Opened, m.Evidence), writers=(FINDER, RENDERER, *SAMPLERS, GATEWAY), group=AGGREGATOR
    ),
    topics.VERDICTS: Topic(
        (m.Verdict,), writers=(AGGREGATOR,), group=BUILDER, followers=(METRICS, COMMAND)
    ),
    topics.FINDINGS: Topic(
        (GraphOpened, Finding),
        writers=(COMMAND, FINDER, BUILDER),
        group=BUILDER,
        followers=(COMMAND,),
    ),
    topics.GRAPHS: Topic((m.Graph,), writers=(BUILDER, FINDER), followers=(METRICS, COMMAND)),
    topics.ASSESSMENTS: Topic((Assessed,), writers=(METRICS,), holds_text=False),
    topics.PROGRESS: Topic(
        (m.Submitted, m.Expected), writers=(COMMAND, FINDER), followers=(METRICS, COMMAND)
    ),
    topics.TEXTS: Topic((), writers=CARRY_TEXT, followers=CARRY_TEXT),
    topics.CONTROL: Topic(
        (m.SweepState, m.GatewayState, Spending),
        writers=(COMMAND, GATEWAY),
        followers=(GATEWAY, COMMAND),
        holds_text=False,
    ),
    topics.DEAD_LETTERS: Topic((), writers=(ANYONE,), group=COMMAND),
}


class Unreadable(ValueError):
    """A record that belongs on the dead-letter topic."""

    def __init__(self, reason: str, message: m.Message | None = None) -> None:
        """`message` is as much of it as can be read, if that tells whose work has failed."""
        super().__init__(reason)
        self.message = message


def family(topic: str) -> str:
    """The topic's key in TOPICS."""
    return topic if topic in TOPICS else f"{topic.partition('.')[0]}.*"


def all_topics(models: tuple[str, ...]) -> list[str]:
    own = [name(model) for model in models for name in (topics.waiting, topics.requests)]
    return [*(name for name in TOPICS if not name.endswith("*")), *own]


def read(topic: str, value: bytes | None) -> m.Message:
    try:
        return _reader(topic).validate_json(value or b"")
    except ValidationError as error:
        problems = error.errors(include_input=False)
        if any("schema_version" in p["loc"] and p["type"] == "less_than_equal" for p in problems):
            newer = f"its schema version is newer than {m.SCHEMA_VERSION}; upgrade this service"
            raise Unreadable(newer) from None
        raise Unreadable("; ".join(explain(error)[:5])) from None


@cache
def _reader(topic: str) -> TypeAdapter[m.Message]:
    kinds = TOPICS[family(topic)].messages
    union: Any = reduce(or_, kinds)
    tagged: Any = Annotated[union, Field(discriminator="kind")]
    return TypeAdapter(tagged if len(kinds) > 1 else union)
