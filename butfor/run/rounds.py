"""--stop-early: feeds a sweep in rounds, leaving each judge out of the suites that it settled."""

import logging
from collections.abc import Container, Iterable, Iterator
from itertools import islice, pairwise

from butfor_services.dataset_producer import Source
from butfor_services.metrics.assessing import unsettled_suites
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.summary import Summary
from butfor_shared.ids import digest
from butfor_shared.messages import Document, Expected, Item, Message, Submitted, Sweep
from butfor_shared.messages.audits import Assessment
from butfor_shared.methods import judges

log = logging.getLogger("butfor")


def rounds(
    source: Source, sweep: Sweep, ledger: Ledger, finished: Container[int]
) -> Iterator[Iterable[Message]]:
    """All that is to be published. A round must have ended before the next is asked for.

    What a round asks depends only on the rounds before it, so a resumed run asks the same.
    """
    terms = source.terms
    if terms is None or not terms.rounds:
        yield source.publish(sweep, finished)
        return
    yield [Submitted(sweep=sweep.id, parts=source.parts, terms=terms)]
    parts = source.read(sweep)
    for start, end in pairwise([0, *terms.rounds]):
        summary = Summary()
        for verdict in ledger.verdicts(sweep.id):
            if verdict.position[0] >= start:
                break
            if verdict.status == "failed":
                log.warning("--stop-early goes no further while a call has failed.")
                return
            summary.add(verdict)
        assessments = summary.assessments(terms, complete=True)
        yield [
            m for part in islice(parts, end - start) for m in _unsettled(part, sweep, assessments)
        ]


def _unsettled(part: list[Message], sweep: Sweep, assessments: list[Assessment]) -> list[Message]:
    """A part that no judge needs is still announced, so that the sweep can be complete."""
    work = part[-1]
    assert isinstance(work, Document | Item)
    stopped = tuple(a.judge for a in assessments if work.task not in unsettled_suites(a))
    sweep = sweep.model_copy(update={"stopped": stopped})
    work = work.model_copy(update={"sweep": sweep})
    if isinstance(work, Item):
        verdicts = len(judges(sweep, work.subject.kind))
        expected = part[0].model_copy(update={"verdicts": verdicts})
        return [expected, work] if verdicts else [expected]
    if judges(sweep, "pair"):
        return [work]
    name = digest(sweep.id, work.position)
    return [Expected(sweep=sweep.id, part=name, position=work.position, verdicts=0)]
