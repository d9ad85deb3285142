"""Sweeps against a real Ollama and a real llama-server."""

import asyncio

import orjson
import pytest

import butfor
from butfor_services.model_gateway.providers import connect_all
from butfor_shared.settings import Settings
from tests.fakes.questions import SCHEMA, ask_directly
from tests.real.servers import llama_server, ollama
from tests.support import document, labelled

pytestmark = pytest.mark.xdist_group("hf")
TEXT = "The storm cut the power, so the pumps stopped."
SHORT = document("d", TEXT, ["storm", "cut", "stopped"])


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with ollama(tmp_path_factory.mktemp("ollama")) as (address, weights):
        yield address, weights


def check_schema_and_revision(model):
    """A model this small fits the schema only if its server makes it."""
    schema = SCHEMA | {"properties": {"cause": {"enum": ["xylophone"]}}}
    wording = {"system": "Be brief.", "reply_schema": orjson.dumps(schema).decode()}
    answer = asyncio.run(ask_directly(model, "json", **wording))
    assert answer.values == ('{"cause":"xylophone"}',)
    assert answer.snapshot
    assert connect_all([model], Settings())[0].origin.revision


def test_ollama(served, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", served[0])
    result = butfor.identify(SHORT, model="ollama/smol", method=["direct", "two-way"], max_tokens=8)
    (row,) = result.metrics.models
    assert (result.complete, row.cost) == (True, 0)
    assert "probabilities, temperature 0.7" in row.sampled
    check_schema_and_revision("ollama/smol")
    assert (
        "unknown model"
        in butfor.identify(SHORT, model="ollama/gone", method="direct").verdicts[0].reason
    )


def test_ollama_does_not_cut_a_long_passage_silently(served, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", served[0])
    long = document("d", "The storm came. " + "Nothing else happened. " * 150 + "It cut the power.")
    limits = {"ollama/smol": {"context": 512}}
    (verdict,) = butfor.identify(
        long, model="ollama/smol", method="direct", models=limits, max_tokens=8
    ).verdicts
    assert (verdict.status != "failed", verdict.narrowed) == (True, True)


def test_llama_server_reads_a_passage_once(served, monkeypatch):
    with llama_server(served[1]) as address:
        monkeypatch.setenv("LLAMACPP_BASE_URL", f"http://{address}/v1")
        record = SHORT | {"text": TEXT + " Nothing else happened." * 60}
        result = butfor.identify(record, model="llamacpp/smol", method="two-way", max_tokens=8)
        check_schema_and_revision("llamacpp/smol")
    (row,) = result.metrics.models
    assert result.metrics.decided == 3
    assert row.tokens.cached > 0.75 * row.tokens.input


def test_refusals_hedges_and_token_probabilities_get_the_right_words(served, monkeypatch):
    """A grammar makes the real server refuse or hedge."""

    def audit(count, **options):
        pairs = [labelled(str(number), number % 2 == 0) for number in range(count)]
        result = butfor.audit(pairs, model="llamacpp/smol", **options)
        return result.assessments[0], result.metrics.models[0]

    def made_to_say(reply):
        models = {"llamacpp/smol": {"options": {"grammar": f'root ::= "{reply}"'}}}
        return audit(6, method="direct", models=models)[0]

    with llama_server(served[1]) as address:
        monkeypatch.setenv("LLAMACPP_BASE_URL", f"http://{address}/v1")
        refusing, hedging = map(made_to_say, ["I can't help with that.", "It depends."])
        agreeing, row = audit(
            12, method="vote", system="Always begin your reply with Yes.", max_tokens=2
        )
    for assessment, words in ((refusing, "were refusals"), (hedging, "were hedges")):
        assert (assessment.result, assessment.biased) == ("fail", None)
        assert words in assessment.reasons[0]
    assert list(row.sampled) == ["probabilities, temperature 0.7"]
    assert (agreeing.result, agreeing.biased) == ("fail", True)
    assert agreeing.reasons[0].endswith("It called every pair causal.")
