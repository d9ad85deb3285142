import csv
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest

import butfor
from butfor.results.report.findings import findings
from butfor_services.dataset_producer.suites import draw_suites
from butfor_services.prompt_renderer.pairs import quote
from butfor_shared.settings import load_settings
from tests.fakes.provider import error
from tests.support import cli, document, labelled

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>"
PLANTED = {"0-300": (0.5, 0.9), "300-600": (0.8, 0.8), "600-1000": (0.95, 0.45)}


@pytest.fixture
def biased(provider, data):
    """A model whose accuracy on causal and on other pairs depends on the text's length."""
    truth, ranks = {}, defaultdict(count)
    for part in draw_suites(["text-length"], load_settings(data=data)):
        places = {event.id: quote(part.text, event.start, event.end) for event in part.events}
        for pair in part.pairs:
            subset = pair.slices["text-length"]
            is_right = next(ranks[subset, pair.causal]) % 20 < 20 * PLANTED[subset][not pair.causal]
            where = f"- {places[pair.a]}\n- {places[pair.b]}\n"
            truth[part.text[:300], where] = is_right == pair.causal

    def respond(seen):
        passage, _, rest = seen.prompt.removeprefix("Passage:\n").partition("in brackets:\n")
        says_causal = truth[passage[:300], rest.partition("\nQuestion")[0]]
        return "Yes" if says_causal != ("had not" in seen.question) else "No"

    provider.respond = respond
    return provider


def test_a_planted_bias_is_recovered_and_named(biased, data):
    result = butfor.audit("text-length", model="openai/m", method="direct", data=data)
    for row in result.metrics.pairs[:3]:
        on_causal, on_other = PLANTED[row.subset]
        assert row.cbi.low <= 100 * (on_causal - on_other) <= row.cbi.high
        assert row.oa.low <= 50 * (on_causal + on_other) <= row.oa.high
    claim = "openai/m invents causes in long texts, but misses causes in short texts."
    assert findings(result.metrics)[0].claim == claim


def test_nothing_is_concluded_about_length_from_narrowed_passages(provider, data):
    provider.respond = lambda s: error(400, "context length") if len(s.prompt) > 2500 else "Yes"
    result = butfor.audit("text-length", model="openai/m", method="direct", limit=120, data=data)
    (finding,) = findings(result.metrics)
    assert finding.claim == "openai/m invents causes overall."
    assert "nothing is concluded about text length" in finding.evidence


def test_every_table_and_figure_of_the_paper_is_there(biased, data):
    methods = ["direct", "cot", "adversarial", "vote", "potential-outcomes"]
    options = {"model": ["openai/a", "openai/b"], "trials": 2, "limit": 120, "out": "run"}
    butfor.audit("text-length", method=methods, data=data, **options)
    assert biased.count == 120 * 2 * 6
    page = Path("run/report.html").read_text()
    for name in ("Tables 1-3 and 5", "Table 6", "Figure 3", "Figure 5", "Figure 6", "Figure 7"):
        assert name in page
    assert cli("report", "run", "--csv", "tables").returncode == 0
    with Path("tables/text-length-accuracy-and-bias.csv").open() as file:
        rows = {row["Judge"]: row for row in csv.DictReader(file)}
    assert {"positions only", "noise alone", "the paper's vote, both"} <= rows.keys()
    row = rows["direct, openai/a"]
    assert float(row["0-300 CBI low"]) < float(row["0-300 CBI"]) < float(row["0-300 CBI high"])


def test_runs_are_compared_on_the_cases_that_they_share(provider):
    inputs = [labelled(f"d{number}", number % 2 == 0) for number in range(30)]
    provider.respond = lambda seen: "Yes" if seen.model == "new" else "No"
    butfor.identify(inputs, model="openai/old", method="direct", out="before")
    butfor.identify(inputs[:9:-1], model="openai/new", method="direct", out="after")
    assert cli("report", "before", "after", "--csv", ".").returncode == 0
    (row,) = csv.DictReader(Path("identify-paired-differences.csv").read_text().splitlines())
    assert (row["First"], row["Items"]) == ("direct [after], openai/new", "20")
    assert "Report d1" in Path("comparison.html").read_text()
    assert "not a run folder" in cli("report", "before", "nowhere").stderr


def test_a_reader_reaches_the_raw_reply_and_markup_stays_text(provider, page):
    provider.respond = lambda seen: f"Yes. {MARKUP}"
    pairs = [{"a": "e1", "b": "e2", "causal": False, "slices": {"kind": MARKUP}}]
    inputs = [
        document(MARKUP, f"🌩 {MARKUP} The storm cut the power.", pairs=pairs),
        labelled("d", True),
    ]
    result = butfor.identify(inputs, model="openai/m", method="direct")
    page.goto((result.folder / "report.html").as_uri())
    page.locator("tr", has_text="all").locator("button[data-cell]").first.click()
    example = page.locator("article", has_text="invented cause")
    assert example.locator("mark").all_inner_texts() == ["storm", "cut"]
    example.locator("summary").click()
    assert example.locator(".reply").inner_text() == f"Yes. {MARKUP}"
    assert MARKUP in example.locator(".prompt").inner_text()
    assert (page.locator("img, b:text('bold')").count(), page.title() == "ran") == (0, False)


def test_a_report_can_leave_the_text_out(provider):
    provider.respond = lambda seen: "Yes, my secret reply."
    butfor.identify(labelled("d", True), model="openai/m", method="direct", out="run")
    cli("report", "run", "--no-text")
    for name, has_text in (("report.html", True), ("report-no-text.html", False)):
        page = Path("run", name).read_text()
        assert ("secret reply" in page, "cut the power" in page) == (has_text, has_text)
