"""The page in Chromium, whose fixture fails a test on any error or request."""

from itertools import combinations
from urllib.parse import urlencode

from pdfminer.high_level import extract_text
from playwright.sync_api import expect

import butfor
from butfor.results.outputs import write_results
from butfor.run.folder import RunFolder
from tests.butfor.analyst.year import MARKUP, identify, report
from tests.support import document


def visit(page, folder, **parameters):
    page.goto(f"{(folder / 'report.html').as_uri()}#{urlencode(parameters)}")


def test_a_reader_goes_from_the_overview_to_the_evidence_and_back(finished, page):
    visit(page, finished.folder)
    listed = page.locator(".index a")
    expect(page.locator(".tiles b")).to_have_text(["6", "2", "5", "2"])
    page.locator(".groups summary").click()
    expect(page.locator(".groups blockquote").first).to_contain_text("Nobody had renewed")
    page.get_by_label("Feb 2024: 1 root cause").click()
    expect(listed).to_have_text(["disk"])
    page.get_by_text("Clear").click()
    page.get_by_label("Any team").select_option("data")
    page.locator(".bar-chart").get_by_text("Maintenance").click()
    expect(listed).to_have_text(["webhooks", "login"])
    page.get_by_role("searchbox").fill("PARTNERS tls")
    expect(listed).to_have_text(["webhooks"])

    listed.click()
    expect(page.locator(".finding")).to_contain_text("Root cause · 90% likely")
    page.locator(".node").first.focus()
    page.keyboard.press("Enter")
    root = "Nobody had renewed the TLS cert for the proxy"
    expect(page.locator("mark.is-chosen")).to_have_text(root)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".evidence blockquote b")).to_have_text(
        [root, "partners received no webhooks"]
    )
    page.get_by_text("What the models said").click()
    expect(page.locator("dialog .reply")).to_have_text("Yes")
    page.locator("dialog").get_by_text("Close").click()
    page.get_by_text("All reports").click()
    expect(page.get_by_role("searchbox")).to_have_value("PARTNERS tls")

    visit(page, finished.folder, report="slow")
    expect(page.locator(".headline")).to_have_text("No cause is established; one is suspected")
    visit(page, finished.folder, report=MARKUP)
    expect(page.locator("#app h1")).to_have_text(MARKUP)
    assert (page.locator("img").count(), page.title() == "ran") == (0, False)


def test_the_page_writes_corrections_that_apply(run, page):
    def correct(kind, words=None, **chosen):
        page.get_by_label("What to correct").select_option(label=kind)
        if words:
            page.locator(".correct input").fill(words)
        for label, option in chosen.items():
            page.locator(".correct").get_by_label(label, exact=True).select_option(label=option)
        page.get_by_text("Add correction").click()

    visit(page, run, report="login")
    page.get_by_role("button", name="Correct", exact=True).click()
    correct("A statement has another role", Statement="No alert watched it", Role="Trigger")
    correct("A link is missing", Cause="No alert watched it", Effect="users could not sign in")
    correct("A link is wrong")
    correct("The category is", Category="Human action")
    correct("Its group should be named", 'Certs: "old" #1 \x85é')
    with page.expect_download() as download:
        page.locator(".tray").get_by_text("Download").click()
    download.value.save_as(run / download.value.suggested_filename)

    with RunFolder.open(run) as folder:
        write_results(folder)
    result = butfor.load(run)
    assert (result.review.problems, result.review.groups[0].name) == ([], 'Certs: "old" #1 \x85é')
    page.reload()
    expect(page.locator(".corrections li")).to_have_count(5)
    expect(page.locator(".pill")).to_have_text(["yours"])
    expect(page.locator(".finding .category")).to_have_text("Human action")


def test_a_long_run_and_a_dense_graph_can_be_read_narrow_and_printed(page, tmp_path):
    words = [f"step{number:02}" for number in range(25)]
    text = ".\n".join(f"Then came {word}, as it always does\n" for word in words) + " The end."
    dense = document("dense", text, words)
    dense["events"][1]["start"] = 0  # It overlaps the first.
    others = [report(f"r{number}", "{impact: It stopped}.") for number in range(60)]
    folder = identify([dense, *others], "run").folder
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, folder)
    page.get_by_text("Show all 61 reports").click()
    expect(page.locator(".index li")).to_have_count(61)

    visit(page, folder, report="dense")
    expect(page.locator("summary")).to_have_text("281 more links, not drawn")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    boxes = page.locator(".canvas button").evaluate_all(
        "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        is_beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert is_beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    page.locator(".node[data-node=e1]").click()
    expect(page.locator("mark.is-chosen")).to_have_text("step00")
    page.pdf(path=tmp_path / "page.pdf")
    printed = extract_text(tmp_path / "page.pdf")
    assert (printed.count("as it always does") >= 25, "The end." in printed) == (True, True)
