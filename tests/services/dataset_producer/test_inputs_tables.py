import csv
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.dataset_producer.inputs import read_documents
from butfor_shared.errors import BadInput

HEADER = ["id", "text", "event_a", "event_b", "causal"]
CAFE = "The café’s storm, a big one, cut the power."
FIRES = "A leak lit a fire. The fire spread."
ROWS = [[1, CAFE, "storm", "cut", "yes"], [2, FIRES, "leak", "fire#2", "no"]]
ROWS += [[1, CAFE, "storm", "power", ""]]
EXPECTED = [
    ("1", CAFE, [("storm", 11, "cut", 29, True), ("storm", 11, "power", 37, None)]),
    ("2", FIRES, [("leak", 2, "fire", 23, False)]),
]


def save(rows, encoding="utf-8", **dialect):
    with Path("t.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return "t.csv"


def read(source, skipped=None):
    found = []
    for d in read_documents(source, skipped):
        named = {e.id: (d.text[e.start : e.end], e.start) for e in d.events or ()}
        found.append((d.id, d.text, [(*named[p.a], *named[p.b], p.causal) for p in d.pairs or ()]))
    return found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_reads_alike_however_it_was_saved(encoding, delimiter):
    header = ["ID", " Text", "Event A", "EVENT-B", "Causal"]
    rows = [["Pairs, May"], [], header, ROWS[0], [""] * 5, *ROWS[1:]]
    assert read(save(rows, encoding, delimiter=delimiter)) == EXPECTED


@pytest.mark.parametrize("labels", [("yes", "no"), ("TRUE", "FALSE"), (1, 0), (True, False)])
def test_csv_excel_and_data_frames_agree(labels):
    frame = pd.DataFrame(ROWS, columns=HEADER).assign(causal=[*labels, None])
    frame.to_csv("t.csv", index=False)
    frame.to_excel("t.xlsx", index=False, startrow=2)
    for source in ("t.csv", "t.xlsx", frame, [frame], frame.set_index("id")):
        assert read(source) == EXPECTED


def test_rows_with_only_a_text_are_left_for_detection():
    documents = read_documents(save([["text"], [CAFE], [], [FIRES], [CAFE]]))
    assert [(d.id, d.events) for d in documents] == [("t.csv#1", None), ("t.csv#2", None)]


def test_rows_may_mark_different_pairs_of_one_text():
    rows = [["A <leak> lit a <fire>. The fire spread.", 1]]
    rows += [["A leak lit a fire. The <fire> <spread>.", 0]]
    pairs = [("leak", 2, "fire", 13, True), ("fire", 23, "spread", 28, False)]
    assert read(save([["text", "causal"], *rows])) == [("t.csv#1", FIRES, pairs)]


def test_a_data_frame_may_hold_the_fields_of_json_lines():
    events = [{"id": "x", "start": 2, "end": 6}]
    frame = pd.DataFrame([{"text": FIRES, "events": events}, {"text": CAFE}])
    assert [d.events and d.events[0].id for d in read_documents(frame)] == ["x", None]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ([3, FIRES, "leak", "fire", ""], "event_b 'fire' occurs 2 times.*'fire#2'"),
        ([3, FIRES, "leak", "fire#3", ""], "event_b 'fire#3' is not in the text"),
        ([3, FIRES, "lea", "lit", ""], "event_a 'lea' is not in the text"),
        ([3, FIRES, "leak", "", ""], "event_b is empty"),
        ([3, FIRES, "leak", "Leak", ""], "event_a and event_b are the same"),
        ([3, FIRES, "leak", "lit", "maybe"], "causal is 'maybe'"),
        ([3, FIRES, "", "", "yes"], "it has a label but no pair"),
        ([3, "", "leak", "lit", ""], "its text is empty"),
        ([1, FIRES, "leak", "lit", ""], "id '1' has another text in row 2"),
        ([1, "", "cut", "storm", "no"], "an earlier row labels this pair otherwise"),
    ],
)
def test_a_bad_row_is_named(row, problem):
    with pytest.raises(BadInput, match=f"^t.csv: row 5: {problem}"):
        read(save([HEADER, *ROWS, row]))


def test_skipping_a_row_skips_its_whole_document():
    skipped = []
    assert read(save([HEADER, *ROWS, [1, CAFE, "hail", "cut", ""]]), skipped) == EXPECTED[1:]
    assert len(skipped) == 1


@given(st.text('aé🌩\u0301,;"\n '))
def test_no_letter_shifts_a_named_event(filler):
    text = f"x{filler} de\u0301luge {filler} cut"
    frame = pd.DataFrame({"text": [text], "event_a": ["Déluge"], "event_b": ["cut"]})
    ((_, _, [(a, _, b, _, _)]),) = read(frame)
    assert (a, b) == ("de\u0301luge", "cut")


def test_only_a_label_with_no_events_turns_marks_on():
    rows = [["A <leak> lit a <fire>.", "", "", "yes"], ["From <blue> to <green>.", "", "", ""]]
    rows += [["The <old> <main> pump leaked.", "pump", "leaked", "yes"]]
    assert [(text, len(pairs)) for _, text, pairs in read(save([HEADER[1:], *rows]))] == [
        ("A leak lit a fire.", 1),
        ("From <blue> to <green>.", 0),
        ("The <old> <main> pump leaked.", 1),
    ]


def test_other_columns_are_slices_on_request():
    rows = [[*HEADER, "Hard case"], [*ROWS[0], "no"], [*ROWS[2], "yes"], [*ROWS[1], ""]]
    pairs = [pair for d in read_documents(save(rows), slices=True) for pair in d.pairs]
    assert [pair.slices for pair in pairs] == [{"hard_case": "no"}, {"hard_case": "yes"}, {}]


JIRA = [
    ["Summary", "Issue key", "Labels", "Labels", "Description", "Created", "Comment", "Comment"],
    ["Mail late", "IT-4", "a", "b", "", "03/Mar/25 9:10 AM", "Surely DNS?", ""],
]
JIRA[1][4] = """h3. Cause
-A well-known bug.- The *queue* of {{mx-1}} filled - see [the graph|http://a.example]. !a.png!
# Drain it
{noformat}*full*{noformat}"""
MAIL = "Cause\n\nThe queue of mx-1 filled - see the graph.\n\nDrain it\n\n*full*"


def test_a_trackers_export_is_read_as_it_is():
    (ticket,) = read_documents(save(JIRA))
    assert (ticket.id, ticket.text) == ("IT-4", f"Mail late\n\n{MAIL}")
    assert [block.kind for block in ticket.blocks] == ["heading", "heading", "item", "code"]
    assert ticket.meta == {"labels": ["a", "b"], "created": JIRA[1][5], "date": "2025-03-03"}


def test_another_trackers_export_has_html_and_a_field_for_the_cause():
    header = ["ID", "Title", "Tags", "Tags", "Description", "Custom field (Root cause)"]
    row = [9, "Mail late", "", "", "<div>It <s>never</s> queued.</div>", "A full disk."]
    ((name, text, _),) = read(save([header, row]))
    expected = ["Mail late", "Description", "It queued.", "Root cause", "A full disk."]
    assert (name, text.split("\n\n")) == ("9", expected)


def test_a_fence_around_a_table_is_no_row():
    Path("t.csv").write_text("```csv\nSummary,Description\nFire,It spread.\n```\n")
    assert [document.text for document in read_documents("t.csv")] == ["Fire\n\nIt spread."]


def test_the_texts_columns_can_be_named():
    (ticket,) = read_documents(save(JIRA), text_columns=["description", "Comment"])
    assert ticket.text == f"Description\n\n{MAIL}\n\nComment\n\nSurely DNS?"
    with pytest.raises(BadInput, match="no column is headed 'cause'; check --text-column"):
        list(read_documents("t.csv", text_columns=["description", "cause"]))
    with pytest.raises(BadInput, match="give --text-column"):
        read(save([["id", "story"], [1, CAFE]]))


def test_a_column_that_is_used_may_not_repeat():
    with pytest.raises(BadInput, match="two columns are headed 'text'"):
        read(save([["text", "Text"], [CAFE, FIRES]]))
