"""Writes small files of each format, and reads them back."""

from pathlib import Path

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from butfor_services.dataset_producer.inputs import read_documents

NAMESPACES = nsdecls("w", "w14", "r", "m", "a", "dgm")
NAMESPACES += ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(name, content=None):
    if content is not None:
        Path(name).write_text(content)
    (document,) = read_documents(Path(name))
    return document


def lines(name, content=None):
    return [" ".join(line.split()) for line in read(name, content).text.split("\n") if line.strip()]


def blocks(document):
    return [(b.kind, b.level, document.text[b.start : b.end]) for b in document.blocks]


def run(words, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(content):
    return f"<w:p>{content}</w:p>"


def word_file(body, document=None, part=None):
    """`part` is a name, a relationship and bytes. The body refers to it as PART."""
    document = document or docx.Document()
    if part:
        name, relationship, content = part
        added = Part(PackURI(f"/word/{name}"), "application/octet-stream", content)
        body = body.replace(
            "PART", document.part.relate_to(added, f"{RELATIONSHIPS}/{relationship}")
        )
    for element in list(parse_xml(f"<w:body {NAMESPACES}>{body}</w:body>")):
        document.element.body.sectPr.addprevious(element)
    document.save("a.docx")
    return "a.docx"
