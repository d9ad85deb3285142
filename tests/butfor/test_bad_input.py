import json
import subprocess
import sys

import pytest

import butfor
from butfor_shared.settings import load_settings
from tests.support import cli, document, write_lines

DIRECT = {"model": "openai/m", "method": "direct"}


def test_every_problem_is_named_at_once_before_any_call(provider, monkeypatch, tmp_path):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    lines = [
        json.dumps(document("good")),
        '{"id": "broken", ',
        json.dumps(document("far") | {"text": "Hi."}),
        json.dumps(document("stranger", pairs=[{"a": "e1", "b": "e9"}])),
        json.dumps(document("good")),
        json.dumps({"id": "mute"}),
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    models = ["--model", "openai/m", "--model", "opnai/m", "--model", "anthropic/m"]
    done = cli("identify", "in.jsonl", "gone.jsonl", *models)
    assert (done.returncode, provider.count, (tmp_path / "runs").exists()) == (2, 0, False)
    for problem in (
        "in.jsonl:2: broken JSON",
        "in.jsonl:3: event 'e1' has offsets 4-9, outside the text",
        "in.jsonl:4: pair (e1, e9) names the unknown event 'e9'",
        "in.jsonl:5: duplicate id 'good', as at in.jsonl:1",
        "in.jsonl:6: text: Field required",
        "gone.jsonl: can't be read",
        "unknown provider 'opnai' (did you mean 'openai'?)",
        "ANTHROPIC_API_KEY is not set",
    ):
        assert problem in done.stderr


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"events": [{"id": "e", "start": 0, "end": 3}] * 2}, "used 2 times"),
        ({"events": [{"id": "e", "start": 3, "end": 4}]}, "only white space"),
        ({"pairs": [{"a": "e1", "b": "e1"}]}, "two different events"),
        ({"pairs": [{"a": "e1", "b": "e2"}, {"a": "e2", "b": "e1"}]}, "is a duplicate"),
        ({"pairs": [{"a": "e1", "b": "e2", "causal": False, "cause": "e1"}]}, "of a causal pair"),
        ({"pairs": [{"a": "e1", "b": "e2", "causal": "maybe"}]}, "pairs.0.causal"),
    ],
)
def test_contradictions_are_refused(provider, change, problem):
    with pytest.raises(butfor.BadInput, match=problem):
        butfor.identify(document() | change, **DIRECT)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"samples": 0}, "setting samples"),
        ({"method": "guess"}, "setting method"),
        ({"sample": 3}, "setting sample: unknown"),
        ({"model": "gpt-4o"}, "provider/name"),
        ({"method": "adversarial"}, "needs labels"),
        ({"config": "gone.toml"}, "gone.toml"),
        ({"providers": {"openai": {"base_url": "localhost:80"}}}, "http:// or https://"),
    ],
)
def test_bad_settings_are_refused(provider, options, problem):
    with pytest.raises(butfor.BadInput, match=problem):
        butfor.identify(document(), **DIRECT | options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_read_alike(provider, tmp_path, encoding):
    record = document(7, "🌩 Café\u2028 storm cut the power.")
    text = f"\r\n{json.dumps(record, ensure_ascii=False)}\r\n\r\n"
    (tmp_path / "in.jsonl").write_bytes(text.encode(encoding))
    (verdict,) = butfor.identify(tmp_path / "in.jsonl", **DIRECT).verdicts
    assert (verdict.document, verdict.a_text, verdict.b_text) == ("7", "storm", "cut")


def test_a_document_with_no_pairs_completes(provider):
    result = butfor.identify(document(words=["storm"]), **DIRECT)
    assert (result.complete, result.verdicts) == (True, [])


def test_flags_outrank_variables_which_outrank_the_file(monkeypatch, tmp_path):
    (tmp_path / "butfor.toml").write_text('samples = 1\nseed = 1\nlimit = 1\nmodel = "a/b"')
    monkeypatch.setenv("BUTFOR_SAMPLES", "2")
    monkeypatch.setenv("BUTFOR_SEED", "2")
    monkeypatch.setenv("BUTFOR_METHOD", "direct, vote")
    settings = load_settings(samples=3, seed=None)
    assert (settings.samples, settings.seed, settings.limit) == (3, 2, 1)
    assert (settings.model, settings.method) == (("a/b",), ("direct", "vote"))


def test_a_table_comes_from_variables_whole_or_key_by_key(monkeypatch):
    monkeypatch.setenv("BUTFOR_PROVIDERS", '{"lab": {"kind": "vllm", "base_url": "http://a"}}')
    monkeypatch.setenv("BUTFOR_PROVIDERS__LAB__BASE_URL", "http://b")
    monkeypatch.setenv("BUTFOR_LIMIT", "")
    settings = load_settings()
    lab = settings.providers["lab"]
    assert (lab.kind, lab.base_url, settings.limit) == ("vllm", "http://b", None)
    monkeypatch.setenv("BUTFOR_MODELS", "{broken")
    with pytest.raises(butfor.BadInput, match="BUTFOR_MODELS can't be read as JSON"):
        load_settings()


def test_a_named_server_gets_no_other_providers_key_and_is_announced(provider, tmp_path):
    entry = f'[providers.lab]\nkind = "openai"\nbase_url = "{provider.url}/v1"'
    (tmp_path / "butfor.toml").write_text(entry)
    done = cli(
        "identify", write_lines("in.jsonl", [document()]), "--model", "lab/m", "--method", "direct"
    )
    assert f"Text is sent to: {provider.url.removeprefix('http://')}" in done.stderr
    assert {call.headers.get("Authorization") for call in provider.calls} == {None}


def test_help_and_hosted_models_load_nothing_heavy(provider):
    script = f"""if True:
        import sys, butfor.cli
        assert not {{"pydantic", "aiohttp", "numpy"}} & sys.modules.keys()
        butfor.identify({document()}, **{DIRECT})
        assert not {{"torch", "transformers", "faststream"}} & sys.modules.keys()"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
