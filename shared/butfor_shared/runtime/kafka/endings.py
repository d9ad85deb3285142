"""Ends the work of a message that can't be handled, so that nobody waits for its results."""

from butfor_shared.messages import Answer, Evidence, Graph, Item, Message, Opened, Prompt
from butfor_shared.messages.findings import GraphOpened
from butfor_shared.messages.questions import Reply, Request
from butfor_shared.methods import judges, questions


def failure_of(message: Message | None, reason: str) -> list[Message]:
    """An item's questions get errors for answers, which the aggregator turns into verdicts."""
    if isinstance(message, Item):
        return _fail_item(message, reason)
    if isinstance(message, Prompt | Request | Reply):
        ask = message.ask
        models = message.models if isinstance(message, Prompt) else [message.model]
        slots = [(ask.variant, ask.question, model) for model in models]
        return [_error(ask.item, ask.attempt, slot, reason) for slot in slots]
    if isinstance(message, GraphOpened):
        graph = Graph.failed(
            message.document, message.sweep, message.position, reason, message.published
        )
        return [graph.model_copy(update={"version": message.version})]
    return []


def _fail_item(item: Item, reason: str) -> list[Message]:
    sweep = item.sweep
    slots = dict.fromkeys(
        (judge.variant, question, model)
        for judge in judges(sweep, item.subject.kind)
        for question in questions(item, judge.method)
        for model in judge.models
    )
    bare = item.model_copy(update={"text": "", "known": (), "follow_ups": ()})
    errors = [_error(item.id, sweep.attempt, slot, reason) for slot in slots]
    return [Opened(item=bare, expected=tuple(slots), error=reason), *item.known, *errors]


def _error(item: str, attempt: int, slot: tuple[str, str, str], reason: str) -> Evidence:
    variant, question, model = slot
    answer = Answer(question=question, model=model, reply="", error=reason)
    return Evidence(item=item, variant=variant, answer=answer, attempt=attempt)
