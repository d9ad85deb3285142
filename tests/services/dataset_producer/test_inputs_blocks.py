import json

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet

from butfor_services.dataset_producer.inputs import read_documents, read_object
from butfor_shared.errors import BadInput
from tests.services.dataset_producer.files_to_read import blocks, read

PROSE = "The pump stopped in the night, and nobody noticed until the tank had run dry."
EXPECTED = [
    ("heading", 1, "Dry tank"),
    ("heading", 2, "Root cause"),
    ("item", 1, "Seal: it was worn"),
    ("item", 2, "It was never checked"),
    ("row", 0, "09:02 | Pump stops"),
    ("code", 0, "restart pump"),
    ("caption", 0, "Figure 1: The seal"),
]
MARKDOWN = f"""# Dry tank

{PROSE}

**Root cause**

- **Seal**: it was worn
  - It was never checked

| 09:02 | Pump stops |
|---|---|

```
restart pump
```

Figure 1: The seal
"""
HTML = f"""<style>.b {{ font-weight: 700 }}</style><h1>Dry tank</h1><p>{PROSE}
<p class=b>Root cause<ul><li><p><b>Seal</b>: it was worn<ul><li>It was never checked</ul></ul>
<table><tr><td>09:02<td>Pump stops</table><pre>restart pump</pre>
<figure><img src=a.png><figcaption>Figure 1: The seal</figcaption></figure>"""
TYPED = f"""Dry tank

{PROSE}

HEADING
1. Seal: it was worn
   * It was never checked

09:02 | Pump stops

$ restart pump

Figure 1: The seal"""


@pytest.mark.parametrize(("name", "content"), [("a.md", MARKDOWN), ("a.html", HTML)])
def test_markup_gives_blocks(name, content):
    assert blocks(read(name, content)) == EXPECTED


def test_word_gives_blocks_by_style_and_weight():
    document = docx.Document()
    document.styles.add_style("Own", 1).base_style = document.styles["Heading 1"]
    document.styles.add_style("Code", 1)
    document.add_paragraph("Dry tank", "Own")
    document.add_paragraph().add_run(PROSE).bold = True
    document.add_paragraph().add_run("Root cause").bold = True
    document.add_paragraph("Seal: it was worn", "List Number")
    document.add_paragraph("It was never checked", "List Bullet 2")
    time, event = document.add_table(1, 2).rows[0].cells
    time.text, event.text = "09:02", "Pump stops"
    document.add_paragraph("restart pump", "Code")
    document.add_paragraph("Figure 1: The seal", "Caption")
    document.save("a.docx")
    assert blocks(read("a.docx")) == EXPECTED


def test_pdf_gives_blocks_by_size_and_weight():
    styles = getSampleStyleSheet()
    nested = ParagraphStyle("nested", styles["Bullet"], bulletIndent=20)
    story = [
        platypus.Paragraph("Dry tank", styles["Heading1"]),
        platypus.Paragraph(PROSE, styles["BodyText"]),
        platypus.Paragraph("<b>Root cause</b>", styles["BodyText"]),
        platypus.Paragraph("<b>Seal</b>: it was worn", styles["Bullet"], bulletText="1."),
        platypus.Paragraph("It was never checked", nested, bulletText="-"),
        platypus.Table([["09:02", "Pump stops"]], colWidths=100),
        platypus.Preformatted("restart pump", styles["Code"]),
        platypus.Paragraph("Figure 1: The seal", styles["BodyText"]),
    ]
    platypus.SimpleDocTemplate("a.pdf").build(story)
    assert blocks(read("a.pdf")) == EXPECTED


@pytest.mark.parametrize(
    "heading",
    ["Root cause", "Root cause\n----------", "== Root cause ==", "h2. Root cause"],
)
def test_typed_text_gives_blocks_and_keeps_its_offsets(heading):
    text = TYPED.replace("HEADING", heading)
    expected = [(k, n, "$ restart pump" if k == "code" else words) for k, n, words in EXPECTED]
    table = read("t.csv", f'text\n"{text}"')
    for document in (read("a.txt", text), read("a.jsonl", json.dumps({"text": text})), table):
        assert (document.text, blocks(document)) == (text, expected)


def test_markdown_in_json_keeps_its_text():
    document = read_object({"text": MARKDOWN.replace("\n", "\r\n")}, "a")
    assert document.text == MARKDOWN.replace("\n", "\r\n")
    assert {kind for kind, _, _ in blocks(document)} == {kind for kind, _, _ in EXPECTED}


def test_prose_has_no_blocks():
    wrapped = "The pump stopped\nin the night. Nobody noticed.\n\nIt ran dry"
    assert read_object({"text": wrapped}, "a").blocks == ()


def test_given_events_keep_the_json_that_their_ids_come_from():
    text = "---\nteam: a\n---\n# Storm\n\nThe <storm> <cut> it."
    read("2024-03-05.md", text)
    read("t.csv", "text,event_a,event_b,team\n- The storm cut it.,storm,cut,a")
    line = {"text": "# Storm", "events": [{"id": "e", "start": 2, "end": 7}]}
    for document in read_documents(["2024-03-05.md", "t.csv", line], marks=True):
        fields = json.loads(document.to_json())
        assert ("blocks" in fields, fields["meta"]) == (False, None)
        assert not any(pair.slices for pair in document.pairs or ())


def test_a_published_line_gets_the_rules_of_json_lines():
    sent = {"Text": "- It broke", "kind": "postmortem", "task": "audit", "done": [0]}
    document = read_object(sent, "key")
    assert (document.id, document.task, document.done) == ("key", "identify", ())
    assert blocks(document) == [("item", 1, "It broke")]
    with pytest.raises(BadInput, match="blocks must be in order"):
        read_object({"text": "Hi", "blocks": [{"kind": "item", "start": 0, "end": 9}]}, "key")


PIECES = ["\n", "\n\n", " ", "Cause", "it broke.", "- ", "# ", "== ", " ==", "```", "---", "|"]
PIECES += ["[ ] ", "[x] ", "☐", "☒", "~~", "**", "1. ", "h2. ", "-", ":", "\t", "\r"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_blocks_of_any_text_are_in_order_and_not_empty(text):
    document = read_object({"text": text}, "a")
    assert document.text == text
    assert all(block.start < block.end for block in document.blocks)
