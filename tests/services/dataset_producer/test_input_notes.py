from os.path import realpath
from pathlib import Path

from butfor_services.dataset_producer.inputs import InputNotes, read_documents

STORM = "The storm cut the power."


def test_each_document_has_its_file_and_each_made_up_id_its_origin():
    Path("a.md").write_text(STORM)
    Path("t.csv").write_text(f"id,text\nown,{STORM}\n,It broke.")
    notes = InputNotes()
    list(read_documents(["a.md", "t.csv", STORM, {"id": "given", "text": STORM}], notes=notes))
    report, table = realpath("a.md"), realpath("t.csv")
    assert notes.origins == {"a.md": report, "t.csv#2": table, "document-3": ""}
    assert notes.files == {"a.md": report, "own": table, "t.csv#2": table}
