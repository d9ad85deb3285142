"""The cheapest right way to get N samples: token probabilities, else `n`, else separate calls."""

from collections.abc import Sequence
from math import exp

from butfor_services.model_gateway.adapters import Adapter, Order, Output
from butfor_shared.messages import Ask, Call, Form, Request
from butfor_shared.thinking import SECOND_THOUGHTS, answers_first, shows_thinking

REASONED_CAP = 1024
THINKING_CAP = 8192
IMPOSSIBLE = -9999
NO_TRUST, FULL_TRUST = -3, 10
"""Each usable set of probabilities adds one to the trust in them, and each other takes one."""


class Strategy:
    """Learns from one model's replies what it can do."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._trust = 1 if adapter.in_process else 0
        self._needs_room: set[Form] = set()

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
            Order(
                wording, ask.temperature, cap, min(most, left), seed=ask.seed + left, form=ask.form
            )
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
        if not order.only_probabilities and self._was_still_thinking(output):
            self._needs_room.add(order.form)
        if not order.probabilities:
            return None
        # The first token of a thought is not the answer, even if it is "Yes".
        if not output.first_token or _deliberates(output):
            self._adapter.gives_probabilities = False
            return None
        first_token = _yes_and_no(output.first_token, self._adapter.least_mass)
        if not self._adapter.in_process:
            self._trust = min(FULL_TRUST, self._trust + (1 if first_token else -1))
        return first_token

    @property
    def _weighs(self) -> bool:
        return self._adapter.gives_probabilities and self._trust > NO_TRUST

    def _was_still_thinking(self, output: Output) -> bool:
        cut_off = [sample.text for sample in output.samples if sample.truncated]
        if cut_off and (output.thought or any(map(shows_thinking, cut_off))):
            return True
        # A server's template may have opened a thought, and then nothing in the reply shows it.
        return not self._adapter.in_process and not all(map(answers_first, cut_off))

    def _cap(self, ask: Ask) -> int:
        if ask.max_tokens or ask.form in self._needs_room:
            return thinking_cap(ask)
        if ask.reply_tokens:
            return ask.reply_tokens
        usual = self._adapter.usual_cap[ask.form]
        return max(usual, REASONED_CAP) if ask.reasoned else usual


def thinking_cap(ask: Ask) -> int:
    """The most tokens that a reply is ever given."""
    return ask.max_tokens or THINKING_CAP + (ask.reply_tokens or 0)


def _may_weigh(ask: Ask) -> bool:
    return ask.form == "yes-no" and not ask.reasoned and not ask.exact


def _deliberates(output: Output) -> bool:
    texts = (sample.text for sample in output.samples)
    return output.thought or any(shows_thinking(t) or SECOND_THOUGHTS.search(t) for t in texts)


def _yes_and_no(tokens: dict[str, float], least_mass: float) -> dict[str, list[float]] | None:
    real = {token: logprob for token, logprob in tokens.items() if logprob > IMPOSSIBLE}
    found = {
        answer: [logprob for token, logprob in real.items() if token.strip().lower() == answer]
        for answer in ("yes", "no")
    }
    mass = sum(map(exp, found["yes"] + found["no"]))
    # Some servers report only 0 for the token that they drew, which says nothing of the rest.
    return found if len(real) > 1 and least_mass <= mass <= 1.01 else None
