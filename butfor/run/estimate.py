"""--dry-run: what a plan would call and cost, worked out without calling anything."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random

from butfor.run.folder import STORE, RunFolder
from butfor.run.plan import Plan
from butfor_services import sampler
from butfor_services.decision_aggregator.reports import likely_follow_ups
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.prices import cost_of, estimate_tokens
from butfor_services.model_gateway.store import RecentAnswers
from butfor_services.model_gateway.strategy import thinking_cap
from butfor_services.pair_finder import PairFinder
from butfor_services.pair_finder.pairs import NEIGHBOURS, Candidate, Found, given_pairs, to_items
from butfor_services.prompt_renderer import write_prompts
from butfor_shared.messages import (
    Ask,
    Document,
    Form,
    Item,
    Message,
    Prompt,
    Request,
    Scores,
    Sweep,
    Usage,
)
from butfor_shared.messages.proposals import FollowUp, Report
from butfor_shared.methods import judges

USUAL_TOKENS: dict[Form, int] = {"yes-no": 8, "score": 8, "text": 20, "paragraph": 150, "json": 900}
USUAL_REASONING_TOKENS = 300
MOST_PAIRS_WORDED, SAMPLED_PAIRS = 2000, 300
"""A document with more pairs than the first is priced from a sample of them."""


@dataclass
class Bill:
    calls: int = 0
    input: int = 0
    output: int = 0
    cost: float | None = None
    cost_at_worst: float | None = None
    cost_if_it_thinks: float | None = None
    """At worst, for a model that has to be given more room."""


@dataclass
class Estimate:
    bills: dict[str, Bill]
    items: int = 0
    sample: str = ""
    is_sampled: bool = False


class CostMeter:
    """Adds up one model's calls. A request from a sample stands for `weight` of them."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._calls = self._input = self._output = 0.0
        self._cost = self._worst = self._thinking = 0.0

    def add(self, request: Request, weight: float, *, is_likely: bool) -> None:
        """A request that isn't likely counts only towards the worst."""
        ask = request.ask
        for order in self._gateway.to_buy(request):
            prompt = estimate_tokens(order.wording)
            if is_likely:
                output = order.samples * min(_usual_tokens(ask), order.max_tokens)
                self._calls += weight
                self._input += weight * prompt
                self._output += weight * output
                self._cost += weight * self._price(prompt, output)
            samples = ask.samples if order.probabilities else order.samples
            self._worst += weight * samples * self._price(prompt, order.max_tokens)
            self._thinking += weight * samples * self._price(prompt, thinking_cap(ask))

    def bill(self) -> Bill:
        bill = Bill(round(self._calls), round(self._input), round(self._output))
        if self._gateway.caller.price:
            bill.cost, bill.cost_at_worst = self._cost, self._worst
            bill.cost_if_it_thinks = self._thinking
        return bill

    def _price(self, prompt: int, output: int) -> float:
        price = self._gateway.caller.tariff.price(prompt)
        return cost_of(Usage(input=prompt, output=output), price) or 0


async def estimate(plan: Plan) -> Estimate:
    """Answers that the run folder already holds are left out."""
    result, finder = Estimate({}), PairFinder(plan.sweep)
    with ExitStack() as stack:
        resumes = (plan.out / STORE).exists()
        store = stack.enter_context(RunFolder.open(plan.out)).store if resumes else RecentAnswers()
        meters = {
            caller.model: CostMeter(Gateway(caller, store, dry=True)) for caller in plan.callers
        }

        def price(item: Item, weight: float) -> None:
            for prompt, is_likely in _prompts(item):
                result.sample = result.sample or prompt.wording.whole
                for request in sampler.ask_models(prompt):
                    meters[request.model].add(request, weight, is_likely=is_likely)

        for part in plan.source.publish(plan.sweep):
            messages: Iterable[Message] = [part]
            if isinstance(part, Document) and (pairs := _count_pairs(part)) > MOST_PAIRS_WORDED:
                result.items += pairs
                result.is_sampled = True
                for item, weight in _sample_items(part, plan.sweep):
                    price(item, weight)
            elif isinstance(part, Document):
                messages = await finder.find_pairs(part)
            for message in messages:
                if isinstance(message, Item):
                    result.items += 1
                    price(message, weight=1)
    result.bills = {model: meter.bill() for model, meter in meters.items()}
    return result


def _prompts(item: Item) -> Iterator[tuple[Prompt, bool]]:
    """Each with whether it is likely. The answers will decide which follow-ups are asked."""
    panel = judges(item.sweep, item.subject.kind)
    if isinstance(item.subject, Report):
        likely = likely_follow_ups(item.text, item.subject, panel[0])
        item = item.model_copy(update={"follow_ups": likely})
    elif possible := [j for j in panel if j.method == "actual-cause" and j.trial == 0]:
        follow_ups = [
            FollowUp(question=question, variant=judge.variant, models=judge.models)
            for judge in possible
            for question in ("backup", "held-counterfactual")
        ]
        item = item.model_copy(update={"follow_ups": tuple(follow_ups)})
    may_rewrite = any(judge.method == "rewrite" for judge in panel)
    for prompt in write_prompts(item):
        yield prompt, isinstance(item.subject, Report) or not FollowUp.is_name(prompt.ask.question)
        if may_rewrite and prompt.ask.question == "plain":
            yield prompt, False  # A rewrite can't be worded yet, and costs about as much.


def _usual_tokens(ask: Ask) -> int:
    return USUAL_REASONING_TOKENS if ask.reasoned else USUAL_TOKENS[ask.form]


def _partners(document: Document) -> list[int]:
    """How many of the events after it each event is paired with."""
    return [min(NEIGHBOURS, later) for later in reversed(range(len(document.events or ())))]


def _count_pairs(document: Document) -> int:
    return sum(_partners(document)) if document.pairs is None else len(document.pairs)


def _sample_items(document: Document, sweep: Sweep) -> Iterator[tuple[Item, float]]:
    """Each with its weight. The encoder isn't run: `calibrated` is taken to use all its budget."""
    pairs, sample = _count_pairs(document), _sample_pairs(document)
    for item in to_items(document, Found(sample), sweep, part=""):
        yield item, pairs / len(sample)
    if "calibrated" in sweep.methods and sweep.models:
        asked = min(pairs, sweep.budget * len(document.text.split()) / 1000)
        in_doubt = Scores(forward=0.5, backward=0, threshold=0.5, ask=True)
        found = Found([pair._replace(scores=in_doubt) for pair in sample])
        calibrated = sweep.model_copy(update={"methods": ("calibrated",)})
        for item in to_items(document, found, calibrated, part=""):
            yield item, asked / len(sample)


def _sample_pairs(document: Document) -> list[Candidate]:
    random = Random(0)
    if document.pairs is not None:
        return random.sample(given_pairs(document), SAMPLED_PAIRS)
    events = sorted(document.events or (), key=lambda event: (event.start, event.end))
    partners = _partners(document)
    firsts = random.choices(range(len(events)), weights=partners, k=SAMPLED_PAIRS)
    return [Candidate(events[i], events[i + random.randint(1, partners[i])]) for i in firsts]
