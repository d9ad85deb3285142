"""A Python function as the model."""

from functools import partial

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
