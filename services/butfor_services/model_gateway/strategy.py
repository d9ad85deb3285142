"""The cheapest right way to get N samples: token probabilities, else `n`, else separate calls."""

from collections.abc import Sequence
from math import exp

from butfor_services.model_gateway.adapters import Adapter, Order, Output
from butfor_shared.messages import Ask, Call, Request

REASONED_CAP = 1024
THINKING_CAP = 8192
IMPOSSIBLE = -9999


class Strategy:
    """Learns from one model's replies what it can do."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._trust = 1 if adapter.in_process else 0
        self._thinks = False

    def fitting(self, ask: Ask, calls: Sequence[Call]) -> tuple[Call, ...]:
        """The calls that answer `ask`. One that ran out of tokens under a lower cap doesn't."""
        if not calls:
            return ()
        cap, may_weigh = self._cap(ask), _may_weigh(ask)
        for call in calls:
            if may_weigh and call.first_token:
                return (call,)
            cap = max(cap, call.max_tokens)
        used, have = [], 0
        for call in calls:
            cut_short = call.max_tokens < cap and any(s.truncated for s in call.samples)
            if have < ask.samples and call.samples and not cut_short:
                used.append(call)
                have += len(call.samples)
        return tuple(used)

    def orders(self, request: Request, calls: Sequence[Call], used: Sequence[Call]) -> list[Order]:
        """The next calls to make; none once `used`, the fitting calls, answer the request."""
        ask, adapter, missing = request.ask, self._adapter, request.ask.samples
        for call in used:
            missing -= ask.samples if call.first_token and _may_weigh(ask) else len(call.samples)
        if missing <= 0:
            return []
        wording, most, cap = request.wording, adapter.most_samples, self._cap(ask)
        worth_it = (ask.samples > 1 or adapter.in_process) and _may_weigh(ask) and self._weighs
        if worth_it and not any(call.weighed and not call.error for call in calls):
            order = Order(wording, ask.temperature, cap, probabilities=True, seed=ask.seed)
            if self._trust > 0:
                return [order._replace(max_tokens=1, only_probabilities=True)]
            # Until probabilities have proved good, the call brings samples too.
            return [order._replace(samples=min(missing, most))]
        return [
            Order(wording, ask.temperature, cap, min(most, left), seed=ask.seed + left)
            for left in range(missing, 0, -most)
        ]

    def is_stale(self, order: Order) -> bool:
        """Whether what was learnt while an order waited calls for another plan."""
        if order.probabilities and not self._adapter.in_process:
            return not self._weighs or (self._trust > 0) != order.only_probabilities
        return order.samples > self._adapter.most_samples

    def learn(self, order: Order, output: Output) -> dict[str, list[float]] | None:
        """Returns the first token's log probabilities, if they can stand in for sampling."""
        if len(output.samples) == 1 < order.samples:
            self._adapter.most_samples = 1
        if output.thought and any(sample.truncated for sample in output.samples):
            self._thinks = True
        if not order.probabilities:
            return None
        first_token = _yes_and_no(output.first_token or {}, self._adapter.least_mass)
        if not self._adapter.in_process:
            self._trust = min(10, self._trust + (1 if first_token else -1))
        if not output.first_token:
            self._adapter.gives_probabilities = False
        return first_token

    @property
    def _weighs(self) -> bool:
        return self._adapter.gives_probabilities and self._trust > -3

    def _cap(self, ask: Ask) -> int:
        if ask.max_tokens:
            return ask.max_tokens
        if self._thinks:
            return THINKING_CAP
        return REASONED_CAP if ask.reasoned else self._adapter.short_cap[ask.form]


def _may_weigh(ask: Ask) -> bool:
    return ask.form == "yes-no" and not ask.reasoned and not ask.exact


def _yes_and_no(tokens: dict[str, float], least_mass: float) -> dict[str, list[float]] | None:
    real = {token: logprob for token, logprob in tokens.items() if logprob > IMPOSSIBLE}
    found = {
        answer: [logprob for token, logprob in real.items() if token.strip().lower() == answer]
        for answer in ("yes", "no")
    }
    mass = sum(map(exp, found["yes"] + found["no"]))
    # Some servers report only 0 for the token that they drew, which says nothing of the rest.
    return found if len(real) > 1 and least_mass <= mass <= 1.01 else None
