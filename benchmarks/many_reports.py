"""The cost of grouping 200 and 2,000 reports, and how soon their page opens.

The reports are those of BENCH_REPORTS, or the examples. Each is analysed once, and its copies
differ in a number that is added to every statement, so that no meaning is reused.
"""

import time
from dataclasses import replace
from itertools import cycle, islice

import butfor
from benchmarks.browser import offline_page
from benchmarks.tools import copy_reports, size
from butfor.results.incidents.page import identify_page
from butfor.results.incidents.reviews import Source
from butfor.results.outputs import Outputs
from butfor.run.folder import RunFolder
from butfor_services.metrics.themes.recurring import Candidate, find_recurring
from butfor_shared.faults.profiles import profiles_of
from butfor_shared.faults.wordings import has_stated_cause, wordings_of
from butfor_shared.messages import Graph

ANALYSED, FEW, MANY = size((20, 200, 2000), (3, 20, 200))


def copies(review, count):
    stated = [p for p, graph in enumerate(review.graphs) if has_stated_cause(graph)]
    for number, place in enumerate(islice(cycle(stated), count)):
        fields, (text, blocks) = review.graphs[place].model_dump(), review.sources[place]
        for event in fields["events"]:
            event["label"] += f" {number}"
        meta = {"date": f"{2020 + number % 5}-{1 + number % 12:02}-01", "team": f"t{number % 7}"}
        graph = Graph(**fields | {"id": f"report-{number}", "meta": meta})
        yield graph, Source(f"{number:<4}{text[4:]}", blocks)


def grouped(review, count):
    """Gives the review, and the CPU seconds of all the work and of the comparing alone."""
    graphs, sources = map(list, zip(*copies(review, count), strict=True))
    texts = [source.text for source in sources]
    started = time.process_time()
    profiles = profiles_of(list(map(wordings_of, graphs, texts)))
    embedded = time.process_time()
    groups, similar = find_recurring(graphs, dict(enumerate(map(Candidate, profiles, texts))), {})
    ended = time.process_time()
    whole = replace(review, graphs=graphs, sources=sources, groups=groups, similar=similar)
    return replace(whole, templates=set()), ended - started, ended - embedded


def opened(file):
    """Seconds until the index shows, and until the last report does."""
    with offline_page() as page:
        started = time.monotonic()
        page.goto(file.as_uri())
        page.locator(".index a").first.wait_for()
        shown = time.monotonic()
        page.get_by_text(f"Show all {MANY:,} reports").click()
        assert page.locator(".index a").count() == MANY
        page.locator(".index a").last.click()
        page.locator(".finding").wait_for()
        return shown - started, time.monotonic() - shown


def run():
    result = butfor.identify(copy_reports(ANALYSED, "reports"), out="run")
    (_, few, few_compared), (review, many, compared) = (
        grouped(result.review, n) for n in (FEW, MANY)
    )
    yield f"CPU to group {FEW} reports, and {MANY:,}", f"{few:.1f} s, {many / few:.1f}x"
    yield "Of that, comparing them", f"{few_compared:.2f} s, {compared:.2f} s"
    file = result.folder / "many.html"
    with RunFolder.open(result.folder) as folder:
        folder.write(file.name, identify_page(Outputs([folder]).report, {"run": review}, None))
    opens, reaches = opened(file)
    megabytes = f"{file.stat().st_size / 1e6:.0f} MB"
    yield (
        f"The page of {MANY:,}",
        f"{megabytes}; opens in {opens:.1f} s; to its last report {reaches:.1f} s",
    )
