"""Prompt -> requests, and replies -> evidence. One sampler runs for each arm."""

from butfor_services.sampler.reading import read_sample
from butfor_services.sampler.tokens import chance_of_yes
from butfor_shared import topics
from butfor_shared.messages import Answer, Arm, Evidence, Prompt, Reply, Request
from butfor_shared.runtime import Route, Step


def routes(arm: Arm) -> list[Route]:
    return [Step(topics.prompts(arm), ask_models), Step(topics.replies(arm), weigh_reply)]


def ask_models(prompt: Prompt) -> list[Request]:
    return [Request(ask=prompt.ask, wording=prompt.wording, model=model) for model in prompt.models]


def weigh_reply(reply: Reply) -> list[Evidence]:
    return [Evidence(item=reply.ask.item, variant=reply.ask.variant, answer=_read(reply))]


def _read(reply: Reply) -> Answer:
    ask, calls = reply.ask, reply.calls
    if reply.error or not calls:
        error = reply.error or f"{reply.model}: no reply"
        return Answer(question=ask.question, model=reply.model, reply=reply.id, error=error)
    tokens = None if ask.exact else calls[0].first_token
    samples = [] if tokens else [sample for call in calls for sample in call.samples][: ask.samples]
    values = tuple(read_sample(sample, ask.form, ask.reasoned) for sample in samples)
    return Answer(
        question=ask.question,
        model=reply.model,
        reply=reply.id,
        values=values,
        p_yes=chance_of_yes(tokens, ask.temperature) if tokens else None,
        how="probabilities" if tokens else "one call" if len(calls) == 1 else "separate calls",
        temperature=ask.temperature if tokens else calls[-1].temperature,
        truncated=sum(s.truncated and v is None for s, v in zip(samples, values, strict=True)),
        narrowed=any(call.narrowed_to is not None for call in calls),
    )
