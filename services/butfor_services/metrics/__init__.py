"""Verdicts and graphs -> a ledger that counts each once, and the figures drawn from it."""

from butfor_services.metrics.ledger import Entry, Ledger
from butfor_shared import topics
from butfor_shared.messages import Message
from butfor_shared.runtime import Route, Step


def routes(ledger: Ledger) -> list[Route]:
    def record(message: Entry) -> list[Message]:
        ledger.record(message)
        return []

    return [Step(topic, record) for topic in (topics.VERDICTS, topics.GRAPHS, topics.PROGRESS)]
