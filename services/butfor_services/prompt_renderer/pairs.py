"""Words a question about two events, pointing at each without ambiguity."""

from functools import lru_cache

from butfor_services.prompt_renderer.questions import Question
from butfor_services.prompt_renderer.templating import fill
from butfor_shared.excerpts import excerpt
from butfor_shared.messages import Event, EventPair, Item, Variant, Wording
from butfor_shared.sentences import Span

WORDS_AROUND = (3, 6, 12, 24)


def word_pair(
    item: Item, pair: EventPair, question: Question, variant: Variant, held: tuple[str, ...] = ()
) -> Wording:
    """By default the passage is left as it is, so that all of its pairs share one prefix."""
    text, exact = item.text, item.sweep.exact
    first, second = pair.in_text_order
    spans = (first.start, first.end), (second.start, second.end)
    words = _words(first, text), _words(second, text)
    names = [f"<{word}>" if exact else f'"{word}"' for word in words]
    if words[0].lower() == words[1].lower():
        names = [f"the first {names[0]}", f"the second {names[1]}"]
    passage, focus = excerpt(text, spans) if question.brief else (text, spans)
    if exact:
        passage, focus = mark(passage, *focus)
    is_plain = exact or (question.brief and all(passage.count(word) == 1 for word in words))
    where = "" if is_plain else f"- {quote(passage, *focus[0])}\n- {quote(passage, *focus[1])}\n"
    a, b = reversed(names) if question.reverse else names
    values = {"a": a, "b": b, "where": where, "label": pair.label, "held": held}
    return fill(question.template, variant, passage, focus, **values)


def _words(event: Event, text: str) -> str:
    return " ".join((event.label or text[event.start : event.end]).split())


def mark(text: str, first: Span, second: Span) -> tuple[str, tuple[Span, Span]]:
    """The paper's <event> marks, and where they now stand. The two events may overlap."""
    marks = list(zip((*first, *second), "<><>", strict=True))
    order = sorted(range(4), key=lambda index: (marks[index][0], marks[index][1] == "<"))
    for place, sign in (marks[index] for index in reversed(order)):
        text = text[:place] + sign + text[place:]
    at = [marks[index][0] + order.index(index) for index in range(4)]
    return text, ((at[0], at[1] + 1), (at[2], at[3] + 1))


@lru_cache(maxsize=512)
def quote(text: str, start: int, end: int) -> str:
    """The event in brackets, among just enough of its neighbours to be found only once."""
    left, right = text[max(0, start - 300) : start], text[end : end + 300]
    for count in WORDS_AROUND:
        before, after = _last_words(left, count), _first_words(right, count)
        if text.count(before + text[start:end] + after) == 1:
            break
    return " ".join(f"{before}[{text[start:end]}]{after}".split())


def _first_words(text: str, count: int) -> str:
    parts = text.split(maxsplit=count)
    return text.removesuffix(parts[-1]) if len(parts) > count else text


def _last_words(text: str, count: int) -> str:
    parts = text.rsplit(maxsplit=count)
    return text.removeprefix(parts[0]) if len(parts) > count else text
