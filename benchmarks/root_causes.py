"""Whether a report's known root cause is among the top three, and how long a report takes."""

import json
import time

import butfor
from butfor_services.dataset_producer.inputs import read_documents
from tests.support import ROOT

MODEL = "hf/google/flan-t5-base"
REPORTS = ROOT / "benchmarks/reports"


def rank_of(graph, text, quotes):
    """A root cause is right if one of its mentions has at least half its length inside a quote."""
    spans = [(text.find(quote), text.find(quote) + len(quote)) for quote in quotes if quote in text]
    events = {event.id: event for event in graph.events}
    for rank, root in enumerate(graph.root_causes, start=1):
        for start, end in events[root].mentions:
            if any(2 * (min(end, b) - max(start, a)) >= min(end - start, b - a) for a, b in spans):
                return rank
    return None


def accuracy(name, **options):
    known = json.loads((REPORTS / name / "root_causes.json").read_text())
    texts = {
        path.name: next(read_documents([path])).text
        for path in sorted((REPORTS / name).glob("*.md"))
    }
    result = butfor.identify(
        [{"id": name, "text": text} for name, text in texts.items()], **options
    )
    ranks = {g.id: rank_of(g, texts[g.id], known[g.id]["quotes"]) for g in result.graphs}
    found = [report for report, rank in ranks.items() if rank and rank <= 3]
    told_last = [report for report in known if known[report]["effect_first"]]
    return (
        f"{len(found)} of {len(ranks)} ({list(ranks.values()).count(1)} first; "
        f"{len(set(found) & set(told_last))} of {len(told_last)} with the effect told first)"
    )


def seconds(words, **options):
    text = "\n\n".join(d.text for d in read_documents(sorted(REPORTS.glob("*/*.md"))))
    started = time.monotonic()
    assert butfor.identify(
        {"id": "r", "text": " ".join((text.split(" ") * 2)[:words])}, **options
    ).complete
    return time.monotonic() - started


def run():
    yield "Root cause in the top three, development reports", accuracy("development")
    yield "Root cause in the top three, test reports", accuracy("test")
    short, long = seconds(1000), seconds(10_000)
    yield "1,000 words, and ten times as many", f"{short:.1f} s, {long / short:.1f}x"
    seconds(200, model=MODEL)
    yield f"1,000 words with `{MODEL}`", f"{seconds(1000, model=MODEL):.1f} s"
