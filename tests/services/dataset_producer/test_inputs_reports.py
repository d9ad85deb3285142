from pathlib import Path

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas

from butfor_services.dataset_producer.inputs import read_documents
from butfor_services.dataset_producer.reports import READERS, plain
from butfor_shared.errors import BadInput

FIRST = "On Monday a storm brought down the line that feeds the café and the cold store at the"
SECOND = "North site, so the freezers stopped and all the stock in them had to be thrown away."
PROSE = f"Outage\n\n{FIRST} {SECOND}\n\n09:02 | Power fails\n\nBuy a generator\n\ntest it"
MARKDOWN = f"""---
title: draft
---
# Outage <!-- check -->

{FIRST.replace("storm", "[**storm**](https://example.org)")}
{SECOND} ~~We think.~~ ![chart](data:image/png;base64,AAAA)

| | |
|---|---|
| 09:02 | Power<br>fails |

- [ ] Buy a `generator`
- test it
"""
HTML = f"""<!doctype html><title>Status</title><style>p {{}}</style><nav>Home</nav>Sign up
<main><h1>Outage</h1><p>{FIRST}
  {SECOND}<script>track()</script><p hidden>Thanks!</p>
<table><tr><td><p>09:02<td>Power&nbsp;<b>fail</b>s</table>
<ul><li>Buy a generator<li>test it</ul></main>"""
STYLES = getSampleStyleSheet()


def text_of(name):
    (document,) = read_documents(Path(name))
    return document.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_markdown_and_html_give_the_same_prose(encoding, newline):
    wrapped = PROSE.replace(f"{FIRST} ", f"{FIRST}\n")
    for name, content in {"a.md": MARKDOWN, "a.html": HTML, "a.txt": wrapped}.items():
        Path(name).write_text(content, encoding, newline=newline)
        assert text_of(name) == PROSE


def test_word_gives_the_same_prose():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Outage")
    document.add_paragraph(f"{FIRST} ").add_run(SECOND).bold = True
    time, event = document.add_table(1, 2).rows[0].cells
    time.text, event.text = "09:02", "Power fails"
    for item in ("Buy a generator", "test it"):
        document.add_paragraph(item, "List Bullet")
    document.save("a.docx")
    assert text_of("a.docx") == PROSE


def test_pdf_gives_the_same_prose_without_its_headers_and_page_numbers():
    def margins(canvas, _):
        canvas.drawString(72, 800, "Confidential")
        canvas.drawString(72, 30, f"Page {canvas.getPageNumber()}")

    story = [
        platypus.Paragraph("Outage", STYLES["Heading1"]),
        platypus.Paragraph(f"{FIRST} {SECOND}", STYLES["BodyText"]),
        platypus.Table([["09:02", "Power fails"]], colWidths=100),
        platypus.PageBreak(),
        platypus.Paragraph("Buy a generator", STYLES["Bullet"], bulletText="-"),
        platypus.Paragraph("test it", STYLES["Bullet"], bulletText="-"),
    ]
    platypus.SimpleDocTemplate("a.pdf").build(story, onFirstPage=margins, onLaterPages=margins)
    assert text_of("a.pdf") == PROSE


@pytest.mark.parametrize(
    ("pages", "password", "problem"),
    [
        (1, None, "it is a scan.*OCR"),
        (1, "secret", "it needs a password"),
        (301, None, "300 pages"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_why(pages, password, problem):
    canvas = Canvas("a.pdf", encrypt=password)
    for _ in range(pages):
        canvas.drawInlineImage(Image.new("L", (9, 9)), 0, 0, 595, 842)
        canvas.drawString(72, 30, "Scanned on 3 May")
        canvas.showPage()
    canvas.save()
    with pytest.raises(BadInput, match=problem):
        text_of("a.pdf")


def pdf_with_picture(on_page, height):
    canvas = Canvas("a.pdf")
    for number, words in enumerate(("The pump", "The valve", "The alarm"), start=1):
        if number == on_page:
            canvas.drawInlineImage(Image.new("L", (9, 9)), 0, 0, 595, height)
        else:
            canvas.drawString(72, 400, f"{words} failed in the night, and nobody noticed for days.")
        canvas.showPage()
    canvas.save()
    return "a.pdf"


def test_a_scanned_page_among_text_is_an_error_but_a_photograph_is_not():
    with pytest.raises(BadInput, match=r"scanned pages with no text \(3\)"):
        text_of(pdf_with_picture(on_page=3, height=842))
    assert "The alarm failed" in text_of(pdf_with_picture(on_page=2, height=400))


def test_pasted_spaces_and_terminal_colours_are_not_text():
    Path("a.md").write_text("#\xa0Cause\n\n\x1b[32mA\xa0leak.\x1b[0m")
    assert text_of("a.md") == "Cause\n\nA leak."


def test_a_teaser_is_not_taken_for_the_page():
    Path("a.html").write_text(f"<div>{FIRST}</div><article>Read next</article>")
    assert text_of("a.html").startswith(FIRST)


def test_sections_inside_a_table_keep_their_lines():
    Path("a.html").write_text("<table><tr><td><h2>Cause</h2><p>A leak.</p></td></tr></table>")
    assert text_of("a.html") == "Cause\n\nA leak."


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_fields_and_log_lines_are_not_taken_for_wrapped_prose(name):
    lines = ["Owner: the team that runs the cold store", "Status: closed after the second review"]
    lines += ["09:02:11 the power to the cold store fails", "09:05:40 an alarm sounds"]
    Path(name).write_text("\n".join(lines))
    assert list(filter(None, text_of(name).split("\n"))) == lines


@given(st.lists(st.sampled_from([FIRST, SECOND, "", " ", "- a", "é🌩"])).map("\n".join))
def test_joining_plain_lines_keeps_every_offset(text):
    assert plain.unwrap(text).replace("\n", " ") == text.rstrip().replace("\n", " ")


PIECES = [*"<>|#*`[]&\n é", "<tr>", "<td>", "</p>", "<pre>", "<!--", "<![", "---", "<storm>"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([".md", ".html"]))
def test_any_markup_gives_tidy_lines(source, suffix):
    text = READERS[suffix](source.encode()).text
    assert all(line == " ".join(line.split()) for line in text.split("\n\n"))
