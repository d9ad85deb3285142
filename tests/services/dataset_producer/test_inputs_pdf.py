import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfgen.canvas import Canvas

from butfor_shared.errors import BadInput
from tests.services.dataset_producer.files_to_read import lines

SENTENCE = "The chiller still stalls, as its filter is full."
BODY = getSampleStyleSheet()["BodyText"]


@pytest.fixture
def canvas():
    return Canvas("a.pdf")


def saved(canvas):
    canvas.save()
    return lines("a.pdf")


def test_a_forms_answers_stand_with_their_questions(canvas):
    form = canvas.acroForm
    for y, words in [(750, "What happened?"), (600, "Site"), (560, "Cause")]:
        canvas.drawString(72, y, words)
    for y, label in [(530, "Frost"), (500, "Rust")]:
        canvas.drawString(95, y, label)
        form.checkbox(name=label, checked=label == "Rust", x=72, y=y - 2, size=12)
    canvas.drawString(72, 400, "Sign here.")
    form.choice("n", name="site", options=[("North", "n"), ("South", "s")], x=150, y=595, height=18)
    form.textfield(f"{SENTENCE}\n\nIt leaked.", name="what", x=72, y=650, width=400, height=90)
    form.textfield("secret", name="hidden", x=72, y=300, annotationFlags="hidden")
    expected = ["What happened?", SENTENCE, "It leaked.", "Site | North", "Cause", "Rust"]
    assert saved(canvas) == [*expected, "Sign here."]


def test_typed_notes_are_read_and_comments_are_not(canvas):
    canvas.drawString(72, 750, "It broke.")
    canvas.drawString(450, 750, "Commented [AB1]: Ice?")
    canvas.drawString(450, 738, "I think so.")
    canvas.freeTextAnnotation(SENTENCE, "/Helv 10 Tf", (72, 700, 400, 720))
    canvas.textAnnotation("Surely ice?", (72, 600, 90, 620))
    assert saved(canvas) == ["It broke.", SENTENCE]


def test_a_printed_forms_unticked_squares_are_left_out(canvas):
    for y, label in [(700, "Frost"), (680, "Rust"), (660, "Overload")]:
        canvas.rect(72, y - 1, 10, 10)
        canvas.drawString(90, y, label)
    canvas.drawString(73, 680, "X")
    assert saved(canvas) == ["Rust"]


def test_struck_out_words_are_left_out_and_underlined_ones_are_not(canvas):
    words = platypus.Paragraph("It was <strike>thin ice</strike> <u>rust</u>.", BODY)
    words.wrapOn(canvas, 400, 20)
    words.drawOn(canvas, 72, 700)
    canvas.drawString(72, 600, "Or frost.")
    box = PDFArray([72, 597, 125, 610])
    canvas._addAnnotation(PDFDictionary({"Subtype": PDFName("StrikeOut"), "Rect": box}))
    assert saved(canvas) == ["It was rust."]


@pytest.mark.parametrize(
    "shifts", [[(0, 0)], [(0.3, 0)], [(1, -1)], [(0.2, 0), (0, 0.2), (0.2, 0.2)]]
)
@pytest.mark.parametrize("by_letter", [False, True])
def test_letters_drawn_again_are_read_once(canvas, shifts, by_letter):
    x = 72
    for piece in SENTENCE if by_letter else [SENTENCE]:
        for right, up in [(0, 0), *shifts]:
            canvas.drawString(x + right, 700 + up, piece)
        x += canvas.stringWidth(piece)
    assert saved(canvas) == [SENTENCE]


def test_sideways_text_is_read_and_a_watermark_is_not(canvas):
    canvas.drawString(72, 750, "It broke.")
    canvas.rotate(45)
    canvas.drawString(300, 0, "DRAFT")
    canvas.rotate(45)
    canvas.drawString(100, -300, SENTENCE)
    assert sorted(saved(canvas)) == ["It broke.", SENTENCE]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("style", [[], [("GRID", (0, 0), (-1, -1), 0.5, "black")]])
def test_a_wrapped_cell_stays_in_its_row(alignment, style):
    rows = [["09:02", f"{SENTENCE} Nobody from North Site came.", "Ann"], ["09:30", SENTENCE, "Bo"]]
    cells = [[platypus.Paragraph(cell, BODY) for cell in row] for row in rows]
    table = platypus.Table(
        cells, [60, 140, 60], style=[*style, ("VALIGN", (0, 0), (-1, -1), alignment)]
    )
    platypus.SimpleDocTemplate("a.pdf").build([table])
    assert lines("a.pdf") == [" | ".join(row) for row in rows]


def test_close_cells_are_parted_by_their_rules():
    table = platypus.Table(
        [["09:02", "Pump stops"]], style=[("GRID", (0, 0), (-1, -1), 1, "black")]
    )
    platypus.SimpleDocTemplate("a.pdf").build([table])
    assert lines("a.pdf") == ["09:02 | Pump stops"]


def test_two_columns_are_read_one_after_the_other(canvas):
    columns = {72: [f"Left {n} ends here." for n in range(30)], 320: ["Right ends here."]}
    for x, column in columns.items():
        for place, sentence in enumerate(column):
            canvas.drawString(x, 750 - 20 * place, sentence)
    assert " ".join(saved(canvas)) == " ".join([*columns[72], *columns[320]])


def open_with_picture(canvas, mode="RGB", margin=0, words="", size=12):
    canvas.drawInlineImage(
        Image.new(mode, (9, 9)), margin, margin, 595 - 2 * margin, 842 - 2 * margin
    )
    canvas.setFontSize(size)
    canvas.drawString(72, 500, words)
    for height in (700, 600):
        canvas.showPage()
        canvas.drawString(72, height, SENTENCE * 2)


@pytest.mark.parametrize(
    "picture",
    [
        {"mode": "L"},
        {"margin": 72},
        {"words": "Scanned on 3 May"},
        {"words": "PUBLIC VERSION", "size": 30},
    ],
)
def test_a_first_page_that_may_be_a_scan_is_refused(canvas, picture):
    open_with_picture(canvas, **picture)
    with pytest.raises(BadInput, match=r"scanned pages with no text \(1\)"):
        saved(canvas)


def test_a_picture_under_a_typed_title_is_a_cover(canvas):
    open_with_picture(canvas, words="The chiller at North Site", size=30)
    assert saved(canvas)[0] == "The chiller at North Site"


FAX = "05/03/2024 09:14  FROM: North Site Maintenance +44 20 7946 0000  TO: Head Office  P.002/003"


def end_with_picture(canvas, mode="L", height=842):
    for y in (700, 600):
        canvas.drawString(72, y, SENTENCE * 2)
        canvas.showPage()
    canvas.drawInlineImage(Image.new(mode, (9, 9)), 0, 0, 595, height)
    canvas.setFontSize(8)


@pytest.mark.parametrize(
    ("picture", "heights"),
    [({}, [825]), ({}, [820, 805, 20]), ({"mode": "1", "height": 650}, [825])],
)
def test_a_scan_with_a_long_header_is_refused(canvas, picture, heights):
    end_with_picture(canvas, **picture)
    for y in heights:
        canvas.drawString(20, y, FAX)
    with pytest.raises(BadInput, match=r"scanned pages with no text \(3\)"):
        saved(canvas)


def test_a_scan_with_a_long_stamp_up_its_side_is_refused(canvas):
    end_with_picture(canvas)
    canvas.rotate(90)
    canvas.drawString(200, -20, FAX)
    with pytest.raises(BadInput, match=r"scanned pages with no text \(3\)"):
        saved(canvas)


def test_a_scan_that_has_been_through_ocr_is_read(canvas):
    end_with_picture(canvas)
    canvas.drawString(20, 825, FAX)
    words = "The filter had not been changed since the spring, and nobody checked it."
    canvas.drawString(72, 500, words, mode=3)
    assert words in saved(canvas)
