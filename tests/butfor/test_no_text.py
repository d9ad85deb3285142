"""`report --no-text` shows none of the documents' words. Each planted word starts with qz."""

import re
from base64 import b64decode
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from tests.fakes.provider import error

PLANTED = re.compile("qz[a-z]{5}", re.IGNORECASE)


def planted(number):
    text = f"Qzstorm {number} qzbroke the qzpower, so the qzplant qzhalts."
    words = ("Qzstorm", "qzbroke", "qzhalts")
    events = [
        {"id": f"qzevent{word}", "start": text.index(word), "end": text.index(word) + 7}
        | {"label": f"qzlabel {word}"}
        for word in words
    ]
    a, b, c = (event["id"] for event in events)
    pairs = [
        {"a": a, "b": b, "cause": a, "slices": {"qzfield": "qzslice"}},
        {"a": b, "b": c, "causal": False},
    ]
    meta = {"date": "2026-03-01", "qzowner": "qzalice"}
    fields = {"events": events, "pairs": pairs, "group": "qzgroup", "meta": meta}
    return {"id": f"qzident{number}", "text": text, **fields}


def respond(seen):
    if "Qzstorm 0" in seen.prompt:
        return error(400, f"Cannot process: {seen.prompt[-300:]} qzerror")
    is_counterfactual = " not " in seen.question
    return "No, qzreply." if is_counterfactual else "Yes, qzreply."


def words_in(folder):
    found = set()
    for file in (file for file in Path(folder).rglob("*") if file.is_file()):
        text = file.read_text()
        links = [
            b64decode(data).decode("latin-1") for data in re.findall(r"base64,([\w+/=]+)", text)
        ]
        found.update(PLANTED.findall(" ".join([file.name, text, *links])))
    return {word.lower() for word in found}


def export(runs, folder, *flags):
    files = ["--out", f"{folder}/page.html", "--csv", folder, "--mermaid", f"{folder}/graphs.md"]
    assert not app(["report", *runs, *files, *flags], standalone_mode=False)
    return words_in(folder)


@pytest.mark.parametrize("runs", [["a"], ["a", "b"]], ids=["one run", "a comparison"])
def test_no_word_of_a_report_is_on_the_page_or_in_an_export(provider, runs):
    provider.respond = respond
    for run, method in zip(runs, ("potential-outcomes", "direct"), strict=False):
        butfor.identify(map(planted, range(4)), model="openai/m", method=method, out=run)
    assert "qzstorm" in export(runs, "whole")
    assert export(runs, "bare", "--no-text") == set()


def test_no_headline_is_on_an_audits_page(provider, data):
    provider.respond = lambda seen: "Qzcocoa causes qzsleep"
    butfor.audit("headlines", model="openai/m", limit=3, data=data, out="a")
    assert "qzcocoa" in export(["a"], "whole")
    assert export(["a"], "bare", "--no-text") == set()


@pytest.mark.xdist_group("hf")
def test_no_word_of_a_source_or_its_summary_is_on_the_page(provider):
    source = "The qzplant stopped on Monday because the qzvalve had failed. We replaced it."
    summary = "The failed qzvalve caused the qzplant to stop."
    Path("qzfiled.txt").write_text(source)
    provider.respond = lambda seen: summary
    butfor.check(source, summary, out="checked")
    butfor.audit("summaries", reports="qzfiled.txt", model="openai/m", method="direct", out="a")
    for run in ("checked", "a"):
        assert "qzvalve" in export([run], f"{run}-whole")
        assert export([run], f"{run}-bare", "--no-text") == set()
