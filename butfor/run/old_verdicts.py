"""Keeps an upgrade from paying again, unasked, for the items of an audit or a check.

New weights choose other pairs to ask about, and new templates word the questions otherwise.
"""

import logging
from collections.abc import Iterator

from butfor.results.outputs import write_results
from butfor.results.result import Result
from butfor.run.folder import STORE, RunFolder
from butfor.run.manifest import read_manifest
from butfor.run.pipeline import FEWEST_OPEN_ITEMS, deciding_routes
from butfor.run.plan import Plan
from butfor.run.same_work import has_same_input, may_have_same_work
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.budget import NoFunds
from butfor_services.pair_finder import PairFinder
from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Message, Verdict
from butfor_shared.runtime import Step
from butfor_shared.runtime.in_process import InProcess

log = logging.getLogger("butfor")

REMEDY = "--redo asks them, and reuses the stored answers that fit (--dry-run prices that)"


async def kept_verdicts(plan: Plan) -> Result | None:
    """The folder's finished run, if running the plan would pay for its items again.

    Raises BadInput for an unfinished one, since one run can't hold two releases' verdicts.
    """
    if not _may_repeat_paid_items(plan):
        return None
    with RunFolder.open(plan.out, alone=True) as folder:
        is_same = has_same_input(folder, plan.manifest, plan.inputs)
        if not (is_same and _has_same_models(folder, plan) and await _would_pay(folder, plan)):
            return None
        reason = "This one would ask other questions about items that are paid for"
        progress = folder.ledger.progress(folder.manifest.sweep.id)
        if not progress.is_complete or progress.has_failures:
            raise BadInput(
                f"{plan.out}: another release of butfor began this {plan.command}. {reason}. "
                f"{REMEDY}. Or finish it with the release that began it"
            )
        log.warning("These verdicts are another release's. %s; %s.", reason, REMEDY)
        for caller in plan.callers:
            folder.store.identify(caller.origin, keep=True)
        folder.note_reuse(folder.parts())
        folder.delete_results()
        folder.save_manifest(folder.manifest.model_copy(update={"terms": plan.inputs.terms}))
        return write_results(folder, plan.skipped)


def _may_repeat_paid_items(plan: Plan) -> bool:
    if plan.command == "identify" or not plan.sweep.models or plan.settings.redo:
        return False
    old = read_manifest(plan.out)
    if old is None or old.sweep.id == plan.sweep.id:
        return False
    return may_have_same_work(old, plan.manifest) and (plan.out / STORE).exists()


def _has_same_models(folder: RunFolder, plan: Plan) -> bool:
    """No verdict may stand for another server, revision or options than those that gave it."""
    unchecked = {caller.model: caller.origin for caller in plan.callers}
    for verdict in folder.verdicts():
        for answer in verdict.answers:
            if answer.model in unchecked and not answer.error:
                origin = unchecked.pop(answer.model)
                if not folder.store.came_from(origin, answer.reply):
                    return False
        if not unchecked:
            break
    return True


async def _would_pay(folder: RunFolder, plan: Plan) -> bool:
    """Rehearses what the folder has settled on its stored answers alone. It records nothing."""
    settled = {_slot(verdict) for verdict in folder.verdicts() if verdict.status != "failed"}
    positions = {part for (part, _), *_ in settled}
    unanswered: list[Verdict] = []

    def check(verdict: Verdict) -> list[Message]:
        if verdict.status == "failed" and _slot(verdict) in settled:
            unanswered.append(verdict)
        return []

    def until_one_is_unanswered() -> Iterator[Message]:
        for position, messages in enumerate(plan.source.read(plan.sweep)):
            if unanswered:
                return
            if position in positions:
                yield from messages

    gateways = [Gateway(caller, folder.store, NoFunds(), dry=True) for caller in plan.callers]
    routes = [
        *PairFinder(plan.sweep).routes(),
        *deciding_routes(gateways),
        Step(topics.VERDICTS, check),
    ]
    await InProcess(routes, FEWEST_OPEN_ITEMS).run(until_one_is_unanswered())
    return bool(unanswered)


def _slot(verdict: Verdict) -> tuple[tuple[int, int], str, tuple[str, ...], str]:
    """Its item and its judge, in any sweep of the same input."""
    return verdict.position, verdict.method, verdict.models, verdict.variant
