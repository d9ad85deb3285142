"""For tests that put a question straight to a gateway."""

import orjson

from butfor_services import sampler
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.providers import connect_all
from butfor_services.model_gateway.store import RecentAnswers
from butfor_shared.messages import Ask, Request, Wording
from butfor_shared.settings import Settings

ASK = Ask(
    sweep="s", attempt=0, item="i", variant="default", question="direct", arm="factual",
    form="yes-no", reasoned=False, samples=1, temperature=0, exact=False, seed=0, max_tokens=None,
)  # fmt: skip
SCHEMA = {
    "type": "object",
    "properties": {"cause": {"type": "string"}},
    "required": ["cause"],
    "additionalProperties": False,
}
SCHEMA_TEXT = orjson.dumps(SCHEMA).decode()


async def ask_directly(model, form="yes-no", question="Why?", **wording):
    """Gives the answer as a sampler reads it."""
    (caller,) = connect_all([model], Settings())
    ask = ASK.model_copy(update={"form": form})
    request = Request(ask=ask, wording=Wording(question=question, **wording), model=model)
    (reply,) = await Gateway(caller, RecentAnswers()).answer(request)
    await caller.adapter.close()
    return sampler.weigh_reply(reply)[0].answer
