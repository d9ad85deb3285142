"""Verdicts -> a ledger that counts each once, and the figures drawn from it."""

from butfor_services.metrics.ledger import Ledger
from butfor_shared import topics
from butfor_shared.messages import Expected, Message, Submitted, Verdict
from butfor_shared.runtime import Route, Step


def routes(ledger: Ledger) -> list[Route]:
    def record(message: Verdict | Submitted | Expected) -> list[Message]:
        ledger.record(message)
        return []

    return [Step(topics.VERDICTS, record), Step(topics.PROGRESS, record)]
