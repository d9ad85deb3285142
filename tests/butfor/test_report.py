import csv
import re
from base64 import b64decode
from collections import defaultdict
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

import butfor
from butfor.cli.app import app
from butfor.results.report.paper import ZHAO
from butfor.results.report.rendering import colour
from butfor_services.dataset_producer.suites import draw_suites
from butfor_services.prompt_renderer.pairs import quote
from butfor_shared.settings import load_settings
from tests.butfor.planted import pairs, planted
from tests.fakes.provider import error
from tests.support import document, labelled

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
    (assessment,) = result.assessments
    assert (assessment.result, assessment.biased) == ("fail", True)
    assert [reason.partition(":")[0] for reason in assessment.reasons] == [
        "It invents causes in long texts",
        "It misses causes in short texts",
    ]


def test_nothing_is_concluded_about_length_from_narrowed_passages(provider, data):
    provider.respond = lambda s: error(400, "context length") if len(s.prompt) > 2500 else "Yes"
    result = butfor.audit("text-length", model="openai/m", method="direct", limit=120, data=data)
    (assessment,) = result.assessments
    assert any(reason.startswith("It invents causes:") for reason in assessment.reasons)
    assert "nothing is concluded about text length" in assessment.reasons[-1]
    assert [check for check in assessment.checks if check.subset] == []


def test_every_table_and_figure_of_the_paper_is_there(biased, data):
    methods = ["direct", "cot", "adversarial", "vote", "potential-outcomes"]
    options = {"model": ["openai/a", "openai/b"], "trials": 2, "limit": 120, "out": "run"}
    butfor.audit("text-length", method=methods, data=data, **options)
    assert biased.count == 120 * 2 * 6
    page = Path("run/report.html").read_text()
    for name in ("Tables 1-3 and 5", "Table 6", "Figure 3", "Figure 5", "Figure 6", "Figure 7"):
        assert name in page
    app(["report", "run", "--csv", "tables"], standalone_mode=False)
    with Path("tables/text-length-accuracy-and-bias.csv").open() as file:
        rows = {row["Judge"]: row for row in csv.DictReader(file)}
    assert {"positions only", "noise alone"} <= rows.keys()
    row = rows["direct, openai/a"]
    assert float(row["0-300 CBI low"]) < float(row["0-300 CBI"]) < float(row["0-300 CBI high"])
    counts = [int(row[f"0-300 {name}"]) for name in ("Found", "Missed", "Invented", "Rejected")]
    assert (sum(counts), row["0-300 Undecided, %"], rows["noise alone"]["0-300 OA"]) == (
        40,
        "0.0",
        "",
    )
    papers = Path("tables/text-length-the-paper-s-figures.csv").read_text()
    assert '"cot, GPT-3.5",67.2,-46.5,' in papers
    assert '"vote, both",,,,,,,69.1,28.7' in papers
    charts = re.findall(r'href="data:image/svg\+xml;base64,([^"]+)"', page)
    drawn = [" ".join(ElementTree.fromstring(b64decode(svg)).itertext()) for svg in charts]
    assert len(drawn) == page.count("<figure") == 6
    for words in ("causal bias index", "Text length, in tokens", "cot, openai/b", "95% intervals"):
        assert words in drawn[0]


def test_the_papers_means_are_those_of_its_subsets():
    for rows in ZHAO.values():
        for *subsets, mean in rows.values():
            if all(subsets):
                assert np.abs(subsets).mean(0) == pytest.approx(mean, abs=0.11)


def test_no_two_judges_share_a_colour():
    assert len(set(map(colour, range(60)))) == 60


def test_a_reader_reaches_the_raw_reply_and_markup_stays_text(provider, page):
    provider.respond = lambda seen: f"{MARKUP} Answer: Yes"
    labels = [{"a": "e1", "b": "e2", "causal": False, "slices": {"kind": MARKUP}}]
    inputs = [
        document(MARKUP, f"🌩 {MARKUP} The storm cut the power.", pairs=labels),
        labelled("d", True),
    ]
    result = butfor.audit(inputs, model="openai/m", method="direct", system=MARKUP)
    page.goto((result.folder / "report.html").as_uri())
    page.locator("tr", has_text="all").locator("button[data-cell]").first.click()
    example = page.locator("article", has_text="invented cause")
    assert example.locator("mark").all_inner_texts() == ["storm", "cut"]
    example.locator("summary").click()
    assert example.locator(".reply").inner_text() == f"{MARKUP} Answer: Yes"
    assert MARKUP in example.locator(".prompt").inner_text()
    assert example.locator(".system").inner_text() == MARKUP
    assert (page.locator("img, b:text('bold')").count(), page.title() == "ran") == (0, False)
    assert "<img" not in MarkdownIt().enable("table").render(
        (result.folder / "card.md").read_text()
    )


def test_whatever_is_clicked_opens_items_that_it_counts_and_every_layout_holds(page):
    def model(prompt):
        is_reasoned = "step by step" in prompt
        return planted(0.6, 0.6)(prompt) if is_reasoned else planted(0.95, 0.45)(prompt)

    def opened(element):
        element.click()
        outcomes = page.locator("dialog .outcome").all_inner_texts()
        page.keyboard.press("Escape")
        return outcomes

    methods = ["direct", "cot", "adversarial"]
    result = butfor.audit(pairs(120, team=["ops", "legal"]), model=model, method=methods)
    page.goto((result.folder / "report.html").as_uri())
    assert set(
        opened(page.locator(".conclusion li", has_text="invents").first.locator("button"))
    ) == {"invented cause"}
    table = page.locator("div.wide", has_text="own-pairs: accuracy and bias")
    header, row = table.locator("th").all_inner_texts(), table.locator("tbody tr").nth(2)
    counted = {
        "Precision": {"invented cause", "rightly causal"},
        "Recall": {"missed cause", "rightly causal"},
    }
    for name, outcomes in counted.items():
        assert set(opened(row.locator("td").nth(header.index(name)).locator("button"))) == outcomes
    on_other_pairs = page.locator("g[data-cell]").nth(2)
    assert set(opened(on_other_pairs)) == {"invented cause", "rightly not causal"}
    differing = opened(
        page.locator("div.wide", has_text="paired differences").locator("button").last
    )
    assert differing
    assert all(
        first != second for first, second in zip(differing[::2], differing[1::2], strict=True)
    )

    page.set_viewport_size({"width": 390, "height": 800})
    table.locator(".scroll").evaluate("element => { element.scrollLeft = 1000 }")
    assert 0 <= row.locator("td").first.bounding_box()["x"] < 20
    assert row.locator("td").first.inner_text().split("\n") == ["direct, python/model", "all"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") == 700
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_a_report_and_its_card_can_leave_the_text_out():
    options = {"method": "direct", "system": "You are a zebra.", "out": "run"}
    butfor.audit(pairs(40, walrus=["pelican"]), model=lambda prompt: "Yes, ocelot.", **options)
    app(["report", "run", "--no-text", "--csv", "tables"], standalone_mode=False)
    words = re.compile("zebra|walrus|pelican|ocelot|storm")
    assert len(set(words.findall(Path("run/report.html").read_text()))) == 5
    files = [
        Path("run/report-no-text.html"),
        Path("run/card-no-text.md"),
        *Path("tables").iterdir(),
    ]
    texts = [file.read_text() for file in files]
    texts += [b64decode(held).decode() for held in re.findall(r'base64,([^"]+)"', texts[0])]
    assert "It invents causes" in texts[1]
    assert words.findall("".join(texts)) == []
