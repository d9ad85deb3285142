"""Item -> prompts. Every template lives here."""

from collections.abc import Iterator, Set

from butfor_services.prompt_renderer.pairs import word_pair
from butfor_services.prompt_renderer.questions import HOW_TO_ASK, Question
from butfor_services.prompt_renderer.reports import word_report
from butfor_services.prompt_renderer.summaries import word_summary
from butfor_services.prompt_renderer.templating import fill
from butfor_shared import topics
from butfor_shared.messages import (
    TEMPERATURE,
    Ask,
    EventPair,
    Item,
    Message,
    Opened,
    Prompt,
    Variant,
    Wording,
)
from butfor_shared.messages.proposals import FollowUp, Report, Story
from butfor_shared.messages.summaries import Summaries
from butfor_shared.methods import first_questions, follows_up, judges
from butfor_shared.runtime import Route, Step


def routes() -> list[Route]:
    return [Step(topics.ITEMS, render)]


def render(item: Item) -> list[Message]:
    prompts = list(write_prompts(item))
    asked = [(p.ask.variant, p.ask.question, model) for p in prompts for model in p.models]
    known = [(e.variant, e.answer.question, e.answer.model) for e in item.known]
    # A follow-up question is worded from the text, so the aggregator must be able to send it back.
    may_return = any(follows_up(item, method) for method in item.sweep.methods)
    text = item.text if may_return or isinstance(item.subject, Summaries) else ""
    opened = Opened(
        item=item.model_copy(update={"text": text, "known": (), "follow_ups": ()}),
        expected=tuple(dict.fromkeys([*asked, *known])),
    )
    return [opened, *item.known, *_unanswered(prompts, set(known))]


def _unanswered(prompts: list[Prompt], answered: set[tuple[str, str, str]]) -> Iterator[Prompt]:
    """A retry asks only what failed, and a later round only what is new."""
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
        for name in first_questions(item, judge.method):
            needed.setdefault((judge.variant, name), set()).update(judge.models)
    variants = {variant.name: variant for variant in sweep.variants}
    for (variant, name), models in needed.items():
        question = HOW_TO_ASK[kind][name]
        wording = _word(item, question, variants[variant])
        yield _prompt(item, variant, name, question, wording, models)
    for follow_up in item.follow_ups:
        question = HOW_TO_ASK[kind][follow_up.question]
        wording = _word(item, question, variants[follow_up.variant], follow_up)
        models = set(follow_up.models)
        yield _prompt(item, follow_up.variant, follow_up.name, question, wording, models)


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
        samples=(question.samples or sweep.samples * sweep.trials) if question.sampled else 1,
        temperature=TEMPERATURE if question.sampled else 0.0,
        exact=sweep.exact,
        seed=sweep.seed,
        max_tokens=sweep.max_tokens,
        reply_tokens=question.reply_tokens,
    )
    if question.reply_schema:
        wording = wording.model_copy(update={"reply_schema": question.reply_schema})
    if sweep.system:
        wording = wording.model_copy(update={"system": sweep.system})
    return Prompt(ask=ask, wording=wording, models=tuple(m for m in sweep.models if m in models))


def _word(
    item: Item, question: Question, variant: Variant, follow_up: FollowUp | None = None
) -> Wording:
    subject, held = item.subject, follow_up.held if follow_up else ()
    if isinstance(subject, EventPair):
        return word_pair(item, subject, question, variant, held)
    if isinstance(subject, Report):
        return word_report(item, question, variant, follow_up)
    if isinstance(subject, Summaries):
        return word_summary(item, subject, question.template, variant, follow_up)
    if isinstance(subject, Story):
        values = {"a": subject.cause, "b": subject.outcome, "question": subject.question}
        return fill(question.template, variant, item.text, (), where="", held=held, **values)
    shown = subject.model_dump(exclude={"kind", "label", "truth"})
    return fill(question.template, variant, item.text, (), **shown)
