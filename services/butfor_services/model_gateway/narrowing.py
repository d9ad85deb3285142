"""Fits a passage to a model's context by keeping the text around its two events."""

from butfor_services.model_gateway.failures import Failure
from butfor_shared.messages import Wording

GAP = "[...]"


def narrow(wording: Wording, length: int, why: str) -> Wording:
    """Keeps at most `length` characters, in whole words, and marks each gap."""
    passage, focus = wording.passage, sorted(wording.focus)
    if not focus or length < _length(_around(focus, 0, len(passage))):
        raise Failure(f"the prompt is over the model's context limit ({why})")
    low, high = 0, len(passage)
    while low < high:
        middle = (low + high + 1) // 2
        fits = _length(_around(focus, middle, len(passage))) <= length
        low, high = (middle, high) if fits else (low, middle - 1)
    pieces: list[str] = []
    for start, end in _around(focus, low, len(passage)):
        inside = [span for span in focus if start <= span[0] and span[1] <= end]
        first, last = inside[0][0], max(span[1] for span in inside)
        if start > 0:
            start = passage.find(" ", start, first) + 1 or start
            pieces += [] if pieces else [GAP]
        if end < len(passage):
            end = max(passage.rfind(" ", last, end), 0) or end
        pieces += [passage[start:end], *([GAP] if end < len(passage) else [])]
    return wording.model_copy(update={"passage": " ".join(pieces), "focus": ()})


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
