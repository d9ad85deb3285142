"""Item -> prompts. Every template lives here."""

from collections.abc import Iterator, Set

from butfor_services.prompt_renderer.pairs import word_pair
from butfor_services.prompt_renderer.questions import HOW_TO_ASK, Question
from butfor_services.prompt_renderer.templating import fill
from butfor_shared import topics
from butfor_shared.messages import (
    TEMPERATURE,
    Ask,
    EventPair,
    Evidence,
    Item,
    Message,
    Opened,
    Prompt,
    Variant,
    Wording,
)
from butfor_shared.methods import judges, questions
from butfor_shared.runtime import Route, Step


def routes() -> list[Route]:
    return [Step(topics.ITEMS, render)]


def render(item: Item) -> list[Message]:
    prompts = list(write_prompts(item))
    expected = tuple(
        (prompt.ask.variant, prompt.ask.question, model)
        for prompt in prompts
        for model in prompt.models
    )
    opened = Opened(item=item.model_copy(update={"text": "", "known": ()}), expected=expected)
    return [opened, *item.known, *_unanswered(prompts, item.known)]


def _unanswered(prompts: list[Prompt], known: tuple[Evidence, ...]) -> Iterator[Prompt]:
    """A retry asks only what failed."""
    answered = {(e.variant, e.answer.question, e.answer.model) for e in known}
    for prompt in prompts:
        ask = prompt.ask
        models = tuple(m for m in prompt.models if (ask.variant, ask.question, m) not in answered)
        if models == prompt.models:
            yield prompt
        elif models:
            yield prompt.model_copy(update={"models": models})


def write_prompts(item: Item) -> Iterator[Prompt]:
    """A question that several judges rest on is asked once, of the models that they need."""
    sweep, kind = item.sweep, item.subject.kind
    needed: dict[tuple[str, str], set[str]] = {}
    for judge in judges(sweep, kind):
        for name in questions(item, judge.method):
            needed.setdefault((judge.variant, name), set()).update(judge.models)
    variants = {variant.name: variant for variant in sweep.variants}
    for (variant, name), models in needed.items():
        question = HOW_TO_ASK[kind][name]
        wording = _word(item, question, variants[variant])
        yield _prompt(item, variant, name, question, wording, models)


def _prompt(
    item: Item, variant: str, name: str, question: Question, wording: Wording, models: Set[str]
) -> Prompt:
    sweep = item.sweep
    ask = Ask(
        sweep=sweep.id,
        attempt=sweep.attempt,
        item=item.id,
        variant=variant,
        question=name,
        arm=question.arm,
        form=question.form,
        reasoned=question.reasoned,
        samples=sweep.samples * sweep.trials if question.sampled else 1,
        temperature=TEMPERATURE if question.sampled else 0.0,
        exact=sweep.exact,
        seed=sweep.seed,
        max_tokens=sweep.max_tokens,
    )
    if sweep.system:
        wording = wording.model_copy(update={"system": sweep.system})
    return Prompt(ask=ask, wording=wording, models=tuple(m for m in sweep.models if m in models))


def _word(item: Item, question: Question, variant: Variant) -> Wording:
    if isinstance(item.subject, EventPair):
        return word_pair(item, item.subject, question, variant)
    shown = item.subject.model_dump(exclude={"kind", "label", "truth"})
    return fill(question.template, variant, item.text, (), **shown)
