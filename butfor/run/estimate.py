"""--dry-run: what a plan would call and cost, worked out without calling anything."""

from contextlib import ExitStack
from dataclasses import dataclass

from butfor.run.folder import STORE, RunFolder
from butfor.run.plan import Plan
from butfor_services import sampler
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.prices import cost_of, estimate_tokens
from butfor_services.model_gateway.store import RecentAnswers
from butfor_services.pair_finder import PairFinder
from butfor_services.pair_finder.scoring import load_encoder
from butfor_services.prompt_renderer import write_prompts
from butfor_shared import topics
from butfor_shared.local import run_locally
from butfor_shared.messages import Item, Message, Request, Usage
from butfor_shared.runtime import Step
from butfor_shared.runtime.in_process import InProcess

USUAL_ANSWER, USUAL_REASONING = 8, 300


@dataclass
class Bill:
    calls: int = 0
    input: int = 0
    output: int = 0
    cost: float | None = None
    cost_at_worst: float | None = None


@dataclass
class Estimate:
    bills: dict[str, Bill]
    items: int = 0
    sample: str = ""


async def estimate(plan: Plan) -> Estimate:
    """Answers that the run folder already holds are left out."""
    result = Estimate({caller.model: Bill() for caller in plan.callers})
    worst = dict.fromkeys(result.bills, Usage())

    def price(request: Request) -> None:
        bill = result.bills[request.model]
        for order in gateways[request.model].to_buy(request):
            samples = request.ask.samples if order.probabilities else order.samples
            tokens = estimate_tokens(order.wording)
            bill.calls += 1
            bill.input += tokens
            bill.output += order.samples * (
                USUAL_REASONING if request.ask.reasoned else USUAL_ANSWER
            )
            worst[request.model] += Usage(input=samples * tokens, output=samples * order.max_tokens)

    def look_at(item: Item) -> list[Message]:
        result.items += 1
        for prompt in write_prompts(item):
            result.sample = result.sample or prompt.wording.whole
            for request in sampler.ask_models(prompt):
                price(request)
        return []

    with ExitStack() as stack:
        resumes = (plan.out / STORE).exists()
        store = stack.enter_context(RunFolder.open(plan.out)).store if resumes else RecentAnswers()
        gateways = {caller.model: Gateway(caller, store, dry=True) for caller in plan.callers}
        if plan.uses_encoder:
            await run_locally(load_encoder)
        routes = [*PairFinder(plan.sweep).routes(), Step(topics.ITEMS, look_at)]
        await InProcess(routes, most_open=1).run(plan.source.publish(plan.sweep))
    for caller in plan.callers:
        bill = result.bills[caller.model]
        bill.cost = cost_of(Usage(input=bill.input, output=bill.output), caller.price)
        bill.cost_at_worst = cost_of(worst[caller.model], caller.price)
    return result
