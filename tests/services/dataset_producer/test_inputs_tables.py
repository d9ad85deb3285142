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
