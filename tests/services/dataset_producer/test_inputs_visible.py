"""Every word that a reader of the file sees is read, or the file is refused."""

import re
from email.message import EmailMessage
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from butfor_shared.errors import BadInput
from tests.services.dataset_producer.files_to_read import (
    NAMESPACES,
    blocks,
    lines,
    paragraph,
    read,
    run,
    word_file,
)

# In these, WORD stands for a word of its own, and {} for what is nested.
MARKDOWN_INLINE = ["WORD", "*{}*", "**{}**", "[{}](http://a.example)", "`WORD` {}", "<u>{}</u>"]
MARKDOWN_INLINE += ["<WORD> {}", "a < b {} c > d", "~5 {} ~6", "50% {} 60%", "{}[^1]", "{}<br>WORD"]
MARKDOWN_LEAVES = ["{}", "# {}", "{}\n===", "|WORD|WORD|\n|-|-|\n|{}|WORD|", "```\nWORD\n```\n{}"]
MARKDOWN_LEAVES += ["[^1]: WORD\n\n{}", "<details><summary>WORD</summary>\n\n{}\n\n</details>"]
MARKDOWN_LEAVES += ["---\nWORD: a b\n\nWORD is {}\n\n---", "{}\n\n    WORD", "<div>WORD</div>\n{}"]
HTML = [f"<{tag}>{{}}</{tag}>" for tag in ("p", "div", "b", "h2", "pre", "aside", "x-new", "form")]
HTML += ["<ul><li>{}<li>WORD</ul>", "<table>WORD<tr>WORD<td>{}<th>WORD</table>", "<p>{}", "{}</p>"]
HTML += ["<section>{}<footer>WORD</footer></section>", "{}</body></html>WORD", "<WORD> {}"]
HTML += ['<input value="WORD">{}', "<textarea>WORD</textarea>{}", "<svg><text>WORD</text></svg>{}"]
HTML += ["<details><summary>WORD</summary>{}</details>", "<dialog open>{}</dialog>"]
HTML += ["<ac:plain-text-body><![CDATA[WORD > WORD]]></ac:plain-text-body>{}"]
HTML += ['<div class="expand-content" style="display:none">{}</div>']
WRAPPERS = ("ins", "moveTo", "smartTag", "hyperlink", "fldSimple", "customXml", "dir", "unheardOf")
WORD_INLINE = [f"<w:{tag}>{{}}</w:{tag}>" for tag in WRAPPERS]
WORD_INLINE += [
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
    "<m:oMath><m:r><m:t> WORD </m:t></m:r></m:oMath>{}",
    '<w:r><w:t>WORD</w:t><w:br w:type="page"/><w:t>WORD</w:t><w:cr/></w:r>{}',
    "<w:r><w:ruby><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>",
    "<w:r><mc:AlternateContent><mc:Choice><w:drawing><w:txbxContent><w:p>{}</w:p>"
    "</w:txbxContent></w:drawing></mc:Choice><mc:Fallback/></mc:AlternateContent></w:r>",
    '<w:r><w:fldChar><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="other"/>'
    '<w:listEntry w:val=" WORD "/></w:ddList></w:ffData></w:fldChar></w:r>{}',
]
WORD_BLOCKS = [
    "<w:tbl><w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr>{}</w:tc></w:tr></w:tbl>",
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
    "<w:customXml>{}</w:customXml>",
]


def nested(leaves, wrappers, joint):
    def wrapped(inner):
        parts = st.lists(inner, min_size=1, max_size=3).map(joint.join)
        return st.builds(str.format, st.sampled_from(wrappers), parts)

    return st.recursive(leaves, wrapped, max_leaves=8)


def under(marker, depth, content):
    """Markdown nests by what stands before each line."""
    later = marker if marker == "> " else " " * len(marker)
    return marker * depth + content.replace("\n", "\n" + later * depth)


def markdown():
    inline = nested(st.just("WORD"), MARKDOWN_INLINE, " ")
    leaf = st.builds(str.format, st.sampled_from(MARKDOWN_LEAVES), inline)
    depth = st.sampled_from([0, 0, 1, 2, 12, 30, 70])
    block = st.builds(under, st.sampled_from(["- ", "1. ", "> "]), depth, leaf)
    return st.lists(block, min_size=1, max_size=3).map("\n\n".join)


def numbered(template):
    numbers = count()
    source = re.sub("WORD", lambda _: f"word{next(numbers)}x", template)
    return source, set(re.findall(r"word\d+x", source))


def assert_read_or_too_deep(name, words):
    try:
        outcome = words - set(re.findall(r"word\d+x", read(name).text))
    except BadInput as error:
        outcome = set() if "nested too deeply" in str(error) else error
    assert outcome == set()


@given(markdown())
def test_every_word_of_markdown_is_read(template):
    source, words = numbered(template)
    Path("a.md").write_text(source)
    assert_read_or_too_deep("a.md", words)


@given(nested(st.just(" WORD "), HTML, ""), st.sampled_from([0, 0, 0, 280, 3000]))
def test_every_word_of_html_is_read(template, depth):
    source, words = numbered("<div>" * depth + template)
    Path("a.html").write_text(source)
    assert_read_or_too_deep("a.html", words)


@settings(max_examples=40)
@given(nested(nested(st.just(run(" WORD ")), WORD_INLINE, "").map(paragraph), WORD_BLOCKS, ""))
def test_every_word_of_word_is_read(template):
    body, words = numbered(template)
    assert words == set(re.findall(r"word\d+x", read(word_file(body)).text))


def test_a_deep_list_is_read_and_one_too_deep_is_refused():
    def whys(depth):
        return "".join(f"{'  ' * n}- why {n}\n" for n in range(depth)) + "\nNo fuel."

    assert lines("a.md", whys(30))[-2:] == ["why 29", "No fuel."]
    with pytest.raises(BadInput, match="nested too deeply"):
        read("a.md", whys(60))


def web_archive():
    message = EmailMessage()
    message.set_content("<p>The café flooded.</p>", subtype="html", cte="quoted-printable")
    return message.as_bytes()


@pytest.mark.parametrize("name", ["chunk.html", "chunk.mht", "chunk.txt", "chunk.docx"])
def test_a_file_embedded_in_word_is_read_in_its_place(name):
    content = {
        "chunk.html": "<html><head><title>Export</title><body>The café flooded.</html>".encode(),
        "chunk.mht": web_archive(),
        "chunk.txt": "The café flooded.".encode(),
        "chunk.docx": Path(word_file(paragraph(run("The café flooded.")))).read_bytes(),
    }[name]
    body = paragraph(run("Before.")) + '<w:altChunk r:id="PART"/>' + paragraph(run("After."))
    found = lines(word_file(body, part=(name, "aFChunk", content)))
    assert found == ["Before.", "The café flooded.", "After."]


def test_an_embedded_file_that_cannot_be_read_is_refused():
    with pytest.raises(BadInput, match="open it in Word and save it again"):
        read(word_file('<w:altChunk r:id="PART"/>', part=("a.rtf", "aFChunk", rb"{\rtf1 Hi}")))


def test_words_diagrams_and_cited_notes_are_read():
    diagram = (
        f"<dgm:dataModel {NAMESPACES}><dgm:pt><a:p><a:r><a:t>No fuel</a:t></a:r></a:p></dgm:pt>"
    )
    part = ("data.xml", "diagramData", f"{diagram}</dgm:dataModel>".encode())
    assert lines(word_file(paragraph('<dgm:relIds r:dm="PART"/>'), part=part)) == ["No fuel"]
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(run(f"Note {n}."))}</w:footnote>' for n in "12"
    )
    part = ("notes.xml", "footnotes", f"<w:footnotes {NAMESPACES}>{notes}</w:footnotes>".encode())
    body = paragraph(run("It broke.") + '<w:r><w:footnoteReference w:id="2"/></w:r>')
    assert lines(word_file(body, part=part)) == ["It broke.", "Note 2."]


def test_a_wikis_macros_give_their_text_and_not_their_settings():
    page = """<ac:structured-macro ac:name="panel">
    <ac:parameter ac:name="bgColor">#fff</ac:parameter>
    <ac:parameter ac:name="title">Root cause</ac:parameter>
    <ac:rich-text-body><p>On <time datetime="2024-03-05"/> the
      <ac:link><ri:page ri:content-title="Billing job"/></ac:link> lost its
      <ac:link><ri:page ri:content-title="Keys"/>
        <ac:plain-text-link-body><![CDATA[key]]></ac:plain-text-link-body></ac:link> for good.</p>
      <ac:placeholder>Say what went wrong</ac:placeholder></ac:rich-text-body></ac:structured-macro>
    <ac:structured-macro ac:name="code">
      <ac:plain-text-body><![CDATA[if a > b: <stop>]]></ac:plain-text-body></ac:structured-macro>"""
    assert lines("a.html", page) == [
        "Root cause",
        "On 2024-03-05 the Billing job lost its key for good.",
        "if a > b: <stop>",
    ]
    assert blocks(read("a.html"))[-1] == ("code", 0, "if a > b: <stop>")


@pytest.mark.parametrize("tag", ["main", "article"])
def test_a_report_may_go_on_outside_its_main_part(tag):
    page = f"<{tag}>The site was down for most of an hour.</{tag}><div>Cause: a full disk</div>"
    found = lines("a.html", f"{page}<aside>Read about our other outage.</aside>")
    assert found == ["The site was down for most of an hour.", "Cause: a full disk"]
