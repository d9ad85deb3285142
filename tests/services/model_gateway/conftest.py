import pytest

import butfor
from butfor_services import sampler
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.providers import connect_all
from butfor_services.model_gateway.store import RecentAnswers
from butfor_shared.messages import Request, Wording
from butfor_shared.settings import Settings
from tests.fakes.questions import ASK
from tests.support import document


@pytest.fixture
def ask(provider):
    """Runs one method on one pair, or on the documents given, and gives the result."""

    def run(inputs=None, model="openai/m", method="direct", **options):
        return butfor.identify(inputs or document(), model=model, method=method, **options)

    return run


@pytest.fixture
def ask_directly(provider):
    """Puts one question to a gateway, and gives the answer as a sampler reads it."""

    async def run(model, form="yes-no", **wording):
        (caller,) = connect_all([model], Settings())
        ask = ASK.model_copy(update={"form": form})
        request = Request(ask=ask, wording=Wording(question="Why?", **wording), model=model)
        (reply,) = await Gateway(caller, RecentAnswers()).answer(request)
        await caller.adapter.close()
        return sampler.weigh_reply(reply)[0].answer

    return run
