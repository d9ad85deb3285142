"""Fits a call to a model's context: by a lower cap, or else by less of the passage."""

from butfor_services.model_gateway.adapters import Order
from butfor_services.model_gateway.failures import Failure
from butfor_services.model_gateway.prices import CHAT_OVERHEAD_TOKENS, estimate_tokens
from butfor_shared.messages import Wording
from butfor_shared.messages.questions import Spans

LEAST_ROOM_TOKENS = 256
ESTIMATE_MARGIN = 1.3


def fit_cap(order: Order, context: int | None) -> Order:
    """Servers count the cap as part of the context."""
    if context is None:
        return order
    room = context - int(ESTIMATE_MARGIN * estimate_tokens(order.wording)) - CHAT_OVERHEAD_TOKENS
    return order._replace(max_tokens=min(order.max_tokens, max(room, least_cap(context))))


def least_cap(tokens: int) -> int:
    """Rather than leave less of a context or a cap for the reply, the passage is narrowed."""
    return max(LEAST_ROOM_TOKENS, tokens // 8)


def narrow(wording: Wording, length: int, why: str) -> Spans:
    """What to keep: at most `length` characters around the events, in whole words."""
    passage, focus = wording.passage, sorted(wording.focus)
    if wording.reply_schema or not focus or length < _length(_around(focus, 0, len(passage))):
        raise Failure(f"the prompt is over the model's context limit ({why})")
    low, high = 0, len(passage)
    while low < high:
        middle = (low + high + 1) // 2
        fits = _length(_around(focus, middle, len(passage))) <= length
        if fits:
            low = middle
        else:
            high = middle - 1
    kept = []
    for start, end in _around(focus, low, len(passage)):
        inside = [span for span in focus if start <= span[0] and span[1] <= end]
        first, last = inside[0][0], max(span[1] for span in inside)
        if start > 0:
            start = passage.find(" ", start, first) + 1 or start
        if end < len(passage):
            end = max(passage.rfind(" ", last, end), 0) or end
        kept.append((start, end))
    return tuple(kept)


def _around(focus: list[tuple[int, int]], reach: int, size: int) -> list[tuple[int, int]]:
    windows: list[tuple[int, int]] = []
    for start, end in focus:
        start, end = max(0, start - reach), min(size, end + reach)
        if windows and start <= windows[-1][1]:
            windows[-1] = (windows[-1][0], max(end, windows[-1][1]))
        else:
            windows.append((start, end))
    return windows


def _length(windows: list[tuple[int, int]]) -> int:
    return sum(end - start for start, end in windows)
