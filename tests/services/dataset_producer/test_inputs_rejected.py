"""What the author left unticked or struck out, and what reviewers remarked, is not read."""

from pathlib import Path

import docx
import pytest
import xlsxwriter

from butfor_services.dataset_producer.inputs import read_documents
from tests.services.dataset_producer.files_to_read import (
    blocks,
    lines,
    paragraph,
    read,
    run,
    word_file,
)

TASK = "<ac:task><ac:task-id>7</ac:task-id><ac:task-status>{}</ac:task-status>{}</ac:task>"
CHOICES = [
    ("a.md", "## Cause\n\n- [ ] Frost\n- [x] Rust\n- [ ] Overload"),
    ("a.md", "☐ Frost\n\nAt night.\n\n☒ Rust\n\nOn steel.\n\n☐ Overload"),
    ("a.md", "Cause: [ ] Frost [x] Rust [ ] Overload"),
    ("a.md", "## Cause\n\n☐ Frost\n☒ Rust\n☐ Overload"),
    ("a.md", "## Kind\n\n- [ ] Test failure in Frost\n- [x] Rust\n- [ ] Missed the Overload"),
    ("a.md", "## Kind\n\n- [ ] Check valve Frost\n- [x] Rust\n- [ ] Overload due to wind"),
    ("a.md", "## Remedy (tick one)\n\n- [ ] Melt the Frost\n- [x] Remove the Rust"),
    ("a.md", "|Kind|Present|\n|-|-|\n|Frost|☐|\n|Rust|☑|\n|Overload|☐|"),
    ("a.md", "|Kind|Yes|No|\n|-|-|-|\n|Frost|☐|☒|\n|Rust|☒|☐|\n|Overload|☐|☐|"),
    ("a.txt", "Type of damage\n( ) Frost\n(x) Rust\n( ) Overload"),
    ("a.txt", "Type: Frost □  Rust ☒  Overload □"),
    ("a.html", "<input type=radio>Frost<br><input type=radio checked>Rust<br>"),
    ("a.html", "<p>Cause <select><option>Frost<option selected>Rust</select>"),
    ("a.html", "<li><div class=checkbox-off></div>Frost<li><div class=checkbox-on></div>Rust"),
    ("a.html", TASK.format("incomplete", "Frost") + TASK.format("complete", "Rust")),
]


@pytest.mark.parametrize(("name", "content"), CHOICES)
def test_only_the_ticked_option_is_read(name, content):
    text = read(name, content).text
    assert ("Rust" in text, "Frost" in text, "Overload" in text) == (True, False, False)


def test_a_blank_list_of_causes_says_nothing():
    assert lines("a.md", "It broke.\n\n## Why?\n\n- [ ] Frost\n- [ ] Rust") == ["It broke.", "Why?"]


@pytest.mark.parametrize(
    "content",
    [
        "## Action items\n\n- [x] Drain it\n- [ ] Fit a heater",
        "## Actions against the root cause\n\n- [x] Drain it\n- [ ] Fit a heater",
        "## Root cause\n\nFrost.\n\nNext steps:\n\n- [x] Drain it\n- [ ] Fit a heater",
        "## Root cause\n\n□ Nobody thought to Fit a heater",
        "## Root cause\n\nThe list was [ ] until we Fit a heater",
    ],
)
def test_open_tasks_and_things_that_only_look_like_boxes_stay(content):
    assert "Fit a heater" in read("a.md", content).text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "## Lessons learned\n\n- [x] Drain the tank\n- [ ] Fit a heater"),
        ("a.md", "## Status\n\n- [x] Add alerting\n- [ ] Update heater runbook\n- [ ] Spares"),
        ("a.md", "## Tracking\n\n- [x] Drains (OPS-12)\n- [ ] New heater, @ann"),
        ("a.md", "## What went wrong\n\nIt froze.\n\n- [ ] Insulate the heater"),
        ("a.md", "|Item|Who|Done|\n|-|-|-|\n|Drain the tank|Bo|☑|\n|Order heater|Ann|☐|"),
        ("a.txt", "Notes\n1. [x] drain the tank\n2. [ ] order heater"),
        ("a.html", TASK.format("complete", "Drain it") + TASK.format("incomplete", "Buy heater")),
    ],
)
def test_open_tasks_stay_under_a_heading_that_does_not_name_them(name, content):
    assert "heater" in read(name, content).text


def control(is_ticked):
    state = f'<w14:checkbox><w14:checked w14:val="{is_ticked:d}"/></w14:checkbox>'
    return f"<w:sdt><w:sdtPr>{state}</w:sdtPr><w:sdtContent>{run('o')}</w:sdtContent></w:sdt>"


def old_field(is_ticked):
    state = f'<w:checkBox><w:default w:val="0"/>{"<w:checked/>" * is_ticked}</w:checkBox>'
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{state}</w:ffData></w:fldChar></w:r>'


def wingding(is_ticked):
    return f'<w:r><w:sym w:font="Wingdings" w:char="{"F0FE" if is_ticked else "F0A8"}"/></w:r>'


@pytest.mark.parametrize("box", [control, old_field, wingding])
def test_each_of_words_boxes_is_understood(box):
    body = paragraph(box(False) + run("Frost")) + paragraph(box(True) + run("Rust"))
    assert lines(word_file(body)) == ["Rust"]


PAGES = [
    "<style>.x { text-decoration: line-through }</style>It was <i class=x>ice</i> rust.",
    "<style>p > i { text-decoration-line: line-through }</style><p>It was <i>ice</i> rust.",
    'It was <span style="TEXT-DECORATION: underline line-through">ice</span> rust.',
    "<style>i {display:none} #y {display:inline}</style>It was <i>ice</i> <i id=y>rust.",
    '<div>It was rust.<a href="#cmnt1">[a]</a><div><p><a href="#cmnt_ref1">[a]</a>Ice?<p>No.</div>',
    "<p>It was rust.<div style='mso-element:comment-list'><p>Ice?</div>",
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.html", page) for page in PAGES),
        ("a.md", "It was {--ice--}{~~frost~>rust~~}.{>>Sure?<<} %%ask Ann%%"),
        ("a.md", "It was ~thin ice~ rust."),
        ("a.txt", "It was ~~ice~~ rust."),
        ("a.txt", "It was rust.[a]\n[a]Surely ice?\n"),
    ],
)
def test_struck_out_words_and_comments_are_left_out(name, content):
    assert lines(name, content) == ["It was rust."]


def test_word_leaves_out_what_is_struck_hidden_deleted_or_a_comment():
    document = docx.Document()
    document.styles.add_style("Gone", 2).font.strike = True
    document.add_comment(document.add_paragraph().add_run("It broke."), "Ice?")
    gone = [run("ice ", s) for s in ("<w:dstrike/>", "<w:vanish/>", '<w:rStyle w:val="Gone"/>')]
    gone += [f"<w:{tag}>{run('ice ')}</w:{tag}>" for tag in ("del", "moveFrom")]
    kept = run("rust.", '<w:rStyle w:val="Gone"/><w:strike w:val="0"/>')
    body = paragraph(run("It was ") + "".join(gone) + kept)
    assert lines(word_file(body, document)) == ["It broke.", "It was rust."]


def write_struck_workbook():
    with xlsxwriter.Workbook("struck.xlsx") as book:
        struck, bold = book.add_format({"font_strikeout": True}), book.add_format({"bold": True})
        book.add_worksheet("Notes").write("A1", "Kept by the site")
        sheet = book.add_worksheet("Reports")
        sheet.set_column("C:C", None, struck)
        sheet.write_row("A2", ["id", "text", "team"], bold)
        sheet.write_row("A3", ["gone", "It was ice."], struck)
        sheet.write_column("A4", ["middle", "start", "lines"])
        sheet.write_rich_string("B4", "It was ", struck, "ice ", "rust.")
        sheet.write_comment("B4", "Surely frost?")
        sheet.write_rich_string("B5", "Ice. ", bold, "It was rust.", struck)
        sheet.write_rich_string("B6", "It 😀 broke.\n", struck, "Ice.\n", bold, "It was rust.")
        sheet.write_column("C4", ["web", "web", 7])
    return Path("struck.xlsx")


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_leaves_out_struck_words_rows_and_columns(suffix):
    """LibreOffice saved the stored ones, from such an .xlsx."""
    stored = Path(__file__).parent / f"workbooks/struck{suffix}"
    documents = read_documents(write_struck_workbook() if suffix == ".xlsx" else stored)
    assert [(d.id, " ".join(d.text.split()), d.meta) for d in documents] == [
        ("middle", "It was rust.", None),
        ("start", "It was rust.", None),
        ("lines", "It 😀 broke. It was rust.", None),
    ]


def test_text_that_must_stay_as_given_has_its_rejected_words_marked():
    text = "Cause\n- [ ] Frost\n- [x] It was ~~ice~~ rust"
    (document,) = read_documents({"text": text})
    assert document.text == text
    assert [words for kind, _, words in blocks(document) if kind == "rejected"] == [
        "[ ] Frost",
        "~~ice~~",
    ]
