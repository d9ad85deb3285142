"""Prompt -> requests, and replies -> evidence. One sampler runs for each arm."""

from typing import Literal

from butfor_services.sampler.reading import read_with_reason
from butfor_services.sampler.tokens import chance_of_yes
from butfor_shared import topics
from butfor_shared.messages import Answer, Arm, Call, Evidence, Prompt, Reply, Request
from butfor_shared.runtime import Route, Step


def routes(arm: Arm) -> list[Route]:
    return [Step(topics.prompts(arm), ask_models), Step(topics.replies(arm), weigh_reply)]


def ask_models(prompt: Prompt) -> list[Request]:
    return [Request(ask=prompt.ask, wording=prompt.wording, model=model) for model in prompt.models]


def weigh_reply(reply: Reply) -> list[Evidence]:
    ask = reply.ask
    return [Evidence(item=ask.item, variant=ask.variant, answer=_read(reply), attempt=ask.attempt)]


def _read(reply: Reply) -> Answer:
    ask, calls = reply.ask, reply.calls
    if reply.error or not calls:
        error = reply.error or f"{reply.model}: no reply"
        return Answer(question=ask.question, model=reply.model, reply=reply.id, error=error)
    tokens = None if ask.exact else calls[0].first_token
    samples = [] if tokens else [sample for call in calls for sample in call.samples][: ask.samples]
    readings = [read_with_reason(sample, ask.form, ask.reasoned) for sample in samples]
    reasons = [reading.why_not for reading in readings]
    return Answer(
        question=ask.question,
        model=reply.model,
        reply=reply.id,
        values=tuple(reading.value for reading in readings),
        p_yes=chance_of_yes(tokens, ask.temperature) if tokens else None,
        how="probabilities" if tokens else _how_sampled(calls),
        temperature=ask.temperature if tokens else calls[-1].temperature,
        truncated=reasons.count("truncated"),
        refused=reasons.count("refused"),
        hedged=reasons.count("hedged"),
        narrowed=any(call.narrowed for call in calls),
        snapshot=calls[-1].snapshot,
    )


def _how_sampled(calls: tuple[Call, ...]) -> Literal["one call", "separate calls"]:
    return "one call" if len(calls) == 1 else "separate calls"
