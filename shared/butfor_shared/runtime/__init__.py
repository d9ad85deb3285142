"""How handlers are bound to topics. A transport runs routes; handlers never see it."""

from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from butfor_shared.messages import Message


@dataclass(frozen=True)
class Step:
    """A quick handler that never waits."""

    topic: str
    handle: Callable[[Any], Iterable[Message]]


@dataclass(frozen=True)
class Job:
    """A handler that waits. On Kafka, a replica takes on up to `at_once` messages at a time."""

    topic: str
    handle: Callable[[Any], Coroutine[Any, Any, Iterable[Message]]]
    at_once: int
    on_share: Callable[[float], None] = lambda share: None
    """Is told what part of the topic this replica serves."""
    on_failure: Callable[[Any, str], Iterable[Message]] | None = None
    """On Kafka: what ends the work of a message that can't be handled, given the reason."""


class Joiner(Protocol):
    def handle(self, message: Any) -> Iterable[Message]: ...

    def is_open(self, key: str) -> bool: ...

    def give_up(self, key: str, reason: str) -> Iterable[Message]:
        """Closes a key whose remaining messages can never come."""

    def forget(self, key: str) -> None: ...

    def __len__(self) -> int:
        """How many keys are open."""


@dataclass(frozen=True)
class Join:
    """A handler that keeps state by key. Its messages are unfinished while their key is open."""

    topic: str
    joiner: Joiner
    limits_input: bool = True
    """Whether its open keys count as work in flight, which one process bounds."""

    def handle(self, message: Message) -> Iterable[Message]:
        return self.joiner.handle(message)


Route = Step | Job | Join
