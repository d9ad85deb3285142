"""A Python function as the model."""

import logging
import re
from collections import Counter
from functools import partial

import pytest

from butfor_services.model_gateway.adapters.function_revision import revision_of
from tests.support import ROOT, documents


def saying(word):
    return lambda prompt: word


def test_plain_and_async_functions_are_models(ask):
    prompts = []

    def always(prompt):
        prompts.append(prompt)
        return "Yes"

    async def never(prompt):
        return False

    verdicts = ask(model=[always, never]).verdicts
    found = {verdict.models: verdict.causal for verdict in verdicts}
    assert found == {("python/always",): True, ("python/never",): False}
    assert "The storm cut the power." in prompts[0]


def test_only_the_same_function_reuses_its_answers(ask):
    calls = []

    def count(word, prompt):
        calls.append(prompt)
        return word

    for word in ("Yes", "Yes", "No"):
        assert ask(model=partial(count, word), out="a").verdicts[0].causal == (word == "Yes")
        assert ask(model=saying(word), out="b").verdicts[0].causal == (word == "Yes")
    assert len(calls) == 2


def test_an_edit_to_a_list_that_the_function_reads_makes_another_model(ask):
    replies = [{"role": "assistant", "content": ["Yes"]}]

    def recite(prompt):
        return replies[0]["content"][0]

    assert ask(model=recite, out="a").verdicts[0].causal
    replies[0]["content"][0] = "No"
    assert ask(model=recite, out="a").verdicts[0].causal is False


WORDS = {}


class Bot:
    def __init__(self, words):
        self._words, self.calls = words, []

    def reply(self, prompt):
        self.calls.append(prompt)
        return self._words["storm"]


def through_an_object(words):
    bot = Bot(words)
    return lambda prompt: bot.reply(prompt)


@pytest.mark.parametrize(
    "model",
    [
        lambda prompt: " ".join(WORDS.get(word, "") for word in prompt.split()),
        lambda prompt, words=WORDS: words["storm"],
        partial(lambda words, prompt: words["storm"], WORDS),
        Bot(WORDS).reply,
        through_an_object(WORDS),
    ],
)
def test_a_dict_counts_however_it_is_reached_and_a_log_of_calls_does_not(model, monkeypatch):
    monkeypatch.setitem(WORDS, "itself", WORDS)
    monkeypatch.setitem(WORDS, "storm", "Yes")
    before = revision_of(model)
    model("storm")
    assert revision_of(model) == before
    WORDS["storm"] = "No"
    assert revision_of(model) != before


def test_tallies_and_libraries_caches_are_no_part_of_the_model():
    tally, log, search = Counter(), logging.getLogger("model"), re.search

    def model(prompt):
        tally[prompt] += 1
        log.info("asked")
        return bool(search(f"{prompt}+", prompt))

    before = revision_of(model)
    model("storm")
    assert revision_of(model) == before


def test_an_exception_fails_its_own_prompt(ask, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "sk-0123456789")

    def fragile(prompt):
        if "Report 1" in prompt:
            raise ValueError("bad key sk-0123456789")
        return "Yes"

    metrics = ask(documents(3), model=fragile).metrics
    assert metrics.decided == 2
    assert metrics.failures == {"python/fragile: it raised ValueError: bad key [key]": 1}


def test_the_example_in_the_docs_runs():
    page = (ROOT / "docs/models.md").read_text()
    exec(page.partition("```python")[2].partition("```")[0], names := {})
    assert names["result"].verdicts[0].causal
