"""Whose answers may be used again."""

import sqlite3
import time
from contextlib import closing

import pytest

from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.providers import connect, connect_all
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.database import open_database
from butfor_shared.ids import digest
from butfor_shared.messages import Call, Request, Sample, Usage, Wording
from butfor_shared.settings import Settings
from tests.fakes.provider import FakeProvider
from tests.fakes.questions import ASK


def request(passage="The storm cut the power.", **fields):
    wording = Wording(passage=passage, question="Did it?", **fields)
    return Request(ask=ASK, wording=wording, model="vllm/m")


@pytest.fixture
def database():
    with closing(open_database("store.sqlite")) as database:
        yield database


async def answer(store, *requests, dry=False):
    (caller,) = connect_all(["vllm/m"], Settings())
    gateway = Gateway(caller, store, dry=dry)
    try:
        return [(await gateway.answer(each))[0] for each in requests]
    finally:
        await caller.adapter.close()


def test_another_address_is_another_model(provider, ask, monkeypatch):
    provider.respond = lambda seen: "Yes"
    assert ask(model="vllm/candidate", out="run").verdicts[0].causal
    with FakeProvider(lambda seen: "No") as other:
        monkeypatch.setenv("VLLM_BASE_URL", other.url)
        assert not ask(model="vllm/candidate", out="run").verdicts[0].causal
    monkeypatch.setenv("VLLM_BASE_URL", f"{provider.url}/v1")
    assert ask(model="vllm/candidate", out="run").verdicts[0].causal
    assert (provider.count, other.count) == (1, 1)


@pytest.mark.parametrize(
    ("model", "listing"),
    [
        ("ollama/m", lambda weights: {"models": [{"name": "m:latest", "digest": weights}]}),
        ("vllm/m", lambda weights: {"data": [{"id": "m", "root": weights}]}),
        ("llamacpp/m", lambda weights: {"data": [{"id": f"{weights}.gguf"}]}),
    ],
)
def test_other_weights_at_one_address_are_another_model(provider, ask, model, listing):
    for weights, said in (("old", "Yes"), ("new", "No"), ("new", "No")):
        provider.listing, provider.respond = listing(weights), lambda seen, said=said: said
        assert ask(model=model, out="run").verdicts[0].causal == (said == "Yes")
    provider.listing = "down"
    assert not ask(model=model, out="run").verdicts[0].causal
    assert provider.count == 2


def test_a_retrained_folder_is_another_model(tmp_path):
    def identity():
        return connect(f"hf/{tmp_path}", Settings()).identity

    (tmp_path / "model.safetensors").write_bytes(b"first")
    before = identity()
    assert identity() == before
    (tmp_path / "model.safetensors").write_bytes(b"trained")
    assert identity() != before


async def test_answers_with_no_address_go_to_the_first_that_resumes(
    provider, database, monkeypatch
):
    store, old = AnswerStore(database), request()
    call = Call(
        id="1", samples=(Sample(text="Yes"),), first_token=None, weighed=False, temperature=0,
        max_tokens=256, usage=Usage(), cost=1,
    )  # fmt: skip
    store.add(digest(digest("vllm/m", {}, None), old.wording.whole, 0.0), old, call)
    database.commit()
    with FakeProvider() as other, monkeypatch.context() as elsewhere:
        elsewhere.setenv("VLLM_BASE_URL", other.url)
        await answer(store, dry=True)
    for _ in range(2):
        assert (await answer(store, old))[0].calls == (call,)
    assert store.reused() == (1, None)
    monkeypatch.setenv("VLLM_BASE_URL", f"{provider.url}/other")
    assert (await answer(store, old))[0].calls != (call,)
    assert provider.count == 1


async def test_reuse_is_counted_and_dated(provider, database):
    start, first = time.time(), AnswerStore(database)
    await answer(first, request("a"), request("a"), request("b"))
    assert first.reused().answers == 0
    database.commit()
    second = AnswerStore(database)
    await answer(second, request("a"), request("a"), request("c"))
    assert second.reused().answers == 1
    assert start <= second.reused().since.timestamp() <= time.time()


async def test_a_system_prompt_is_part_of_the_question(provider, database):
    store = AnswerStore(database)
    _, framed = await answer(store, request(), request(system="Be strict."))
    assert provider.count == 2
    assert store.wording(framed.id) == framed.wording


async def test_erased_answers_leave_only_their_cost(provider, database):
    provider.respond = lambda seen: f"Yes: {seen.prompt}"
    store = AnswerStore(database)
    kept, *_ = await answer(store, request("public"), request("secret"), request(system="secret"))
    spent = store.spending()
    store.erase_all_but({kept.id})
    assert "secret" not in "".join(database.iterdump())
    assert (store.spending(), store.calls(kept.id)) == (spent, list(kept.calls))


async def test_no_call_follows_one_that_could_not_be_stored(provider, database):
    database.execute("PRAGMA max_page_count = 12")
    provider.respond = lambda seen: "Yes. " + "More. " * 20_000
    (caller,) = connect_all(["vllm/m"], Settings())
    gateway = Gateway(caller, AnswerStore(database))
    await gateway.answer(request("a"))
    database._commit_on_time()
    with pytest.raises(sqlite3.OperationalError, match="full"):
        await gateway.answer(request("b"))
    (reply,) = await gateway.answer(request("c"))
    await caller.adapter.close()
    database.execute("PRAGMA max_page_count = 1000")
    assert ("can't be stored" in reply.error, provider.count) == (True, 2)
