"""The report of 100,800 verdicts, with every table: three models, five methods, six trials."""

import os
import time

import butfor
from benchmarks.browser import offline_page
from benchmarks.tools import data_folder, size
from tests.fakes.provider import FakeProvider, by_prompt

METHODS = ["direct", "cot", "adversarial", "vote", "potential-outcomes"]


def respond(seen):
    reasoning = f"On call {seen.number}, consider what came first. " * 25
    return f"{reasoning}\nAnswer: {by_prompt(seen)}" if "step" in seen.question else by_prompt(seen)


def run():
    data_folder("eventstoryline")
    with FakeProvider(respond, keep=False) as provider:
        os.environ |= provider.environment()
        models = ["openai/a", "openai/b", "openai/c"]
        result = butfor.audit(
            "structure", model=models, method=METHODS, trials=6, samples=2, limit=size(None, 6)
        )
    report = result.folder / "report.html"
    with offline_page() as page:
        started = time.monotonic()
        page.goto(report.as_uri())
        page.locator("button[data-cell]").first.click()
        seconds = time.monotonic() - started
    told = f"{report.stat().st_size / 1e6:.1f} MB; opened and clicked in {seconds:.1f} s"
    yield f"{result.metrics.decided:,} verdicts", told
