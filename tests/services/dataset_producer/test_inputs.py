import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.dataset_producer import files
from butfor_services.dataset_producer.eventstoryline import ANNOTATED
from butfor_services.dataset_producer.inputs import read_documents
from butfor_shared.errors import BadInput

STORM = "The storm cut the power."


def read(*inputs, skipped=None, **options):
    return list(read_documents(inputs, skipped, **options))


def write(name, content=STORM):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content)
    return Path(name)


def words(document):
    return [document.text[event.start : event.end] for event in document.events or ()]


def test_a_folder_is_read_in_order_without_what_is_not_a_report():
    others = [".a.md", ".git/a.md", "~$a.docx", "chart.png", "run/store.sqlite"]
    for name in ["b.md", "a/z.TXT", "run/settings.json", "run/report.html", *others]:
        write(f"in/{name}")
    Path("in/loop").symlink_to(Path("in").resolve())
    assert [(d.id, d.text, d.events) for d in read("in")] == [
        ("a/z.TXT", STORM, None),
        ("b.md", STORM, None),
    ]


def test_each_file_is_read_once_under_an_id_of_its_own(tmp_path):
    for name in ("x/a.md", "y/a.md", "z/b.md"):
        write(name)
    found = read("x", "y", "x/a.md", tmp_path / "z/b.md")
    assert [document.id for document in found] == ["a.md", "y/a.md", "z/b.md"]


def test_unreadable_files_are_all_named_or_all_skipped():
    bad = ["a.docx", "b.pdf", "c.xlsx", "d.doc", "e.xml", "f.json", "g.csv"]
    for name in [*bad, "good.md"]:
        write(f"in/{name}")
    write("in/h.md", " \n")
    with pytest.raises(BadInput) as raised:
        read("in")
    skipped = []
    assert [document.id for document in read("in", skipped=skipped)] == ["good.md"]
    assert skipped == list(raised.value.problems)
    assert [line.partition(": ")[0] for line in skipped] == [f"in/{n}" for n in [*bad, "h.md"]]


def test_skipping_everything_is_an_error_that_says_why():
    with pytest.raises(BadInput, match=r"a\.pdf: it isn't a readable PDF"):
        read(write("a.pdf"), skipped=[])


@pytest.mark.parametrize(
    "path",
    ["outage.mdd", "reprots", "old reports/", "the big outage of last May.docx", "Q3 reports"],
)
def test_a_mistyped_path_is_neither_a_document_nor_skipped(path):
    with pytest.raises(BadInput, match="no such file"):
        read(STORM, path, skipped=[])


@pytest.mark.parametrize("text", [STORM, "It broke.", "a\nb", "storm cuts power to the town"])
def test_a_string_of_prose_is_a_document(text):
    assert [(d.id, d.text) for d in read(text)] == [("document-1", text)]


@pytest.mark.parametrize(
    "content",
    [
        STORM,
        f"<!DOCTYPE html><p>{STORM}",
        json.dumps({"text": STORM}),
        json.dumps([{"text": STORM}], indent=2),
        f"id;Text\n1;{STORM}\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_input_is_known_by_how_it_begins(monkeypatch, content, encoding):
    stream = io.BufferedReader(io.BytesIO(content.encode(encoding)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert [document.text for document in read("-")] == [STORM]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_and_json_lines_read_alike_under_either_suffix(name):
    records = [{"id": "a", "text": STORM}, {"ID": "b", "Text": STORM}]
    lines = "\n".join(map(json.dumps, records))
    for content in (lines, json.dumps(records), json.dumps({"documents": records}, indent=1)):
        assert [document.id for document in read(write(name, content))] == ["a", "b"]


def test_json_lines_are_given_before_the_rest_has_arrived(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w") as producer:
        monkeypatch.setattr(sys, "stdin", stdin)
        print(json.dumps({"id": "a", "text": STORM}), file=producer, flush=True)
        assert next(read_documents("-")).id == "a"


def test_json_lines_load_no_other_formats_library():
    write("a.jsonl", json.dumps({"text": STORM}))
    script = """if True:
        import sys
        from butfor_services.dataset_producer.inputs import read_documents
        list(read_documents("a.jsonl"))
        heavy = {"bs4", "markdown_it", "lxml", "pdfminer", "python_calamine", "pandas"}
        assert not heavy & sys.modules.keys()"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_input_past_a_limit_is_refused():
    with Path("huge.csv").open("wb") as file:
        file.truncate(files.LARGEST_FILE + 1)
    with pytest.raises(BadInput, match=r"(?s)over 500 MB.*500,000.*500,000"):
        read("huge.csv", write("a.md", "word " * 300_000), write("b.txt", "word " * 100_001))


@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_marks_become_events(suffix):
    (document,) = read(
        write(f"a{suffix}", "🌩 Café <strike> <cut the power> for a < b."), marks=True
    )
    assert document.text == "🌩 Café strike cut the power for a < b."
    assert words(document) == ["strike", "cut the power"]


@pytest.mark.parametrize(
    "text",
    [
        "One <storm> alone.",
        "It was <em>very</em> <strong>bad</strong> <br> today <br> too.",
        "Ask <ops@example.org> or <https://example.org> or <sre@example.org>.",
        "If a < b and c > d, or x <y and z> w, then List<item> and Map<entry> differ.",
    ],
)
def test_other_angle_brackets_are_no_marks_even_on_request(text):
    found = read({"text": text}, text, marks=True)
    assert [(d.text, d.events) for d in found] == [(text, None)] * 2


@pytest.mark.parametrize(
    "text", ["Traffic moved from <blue> to <green>.", "09:14 <ana> it is down\n09:15 <bo> looking"]
)
def test_brackets_are_text_unless_marks_are_asked_for(text):
    found = read({"text": text}, text, write("a.txt", text), write("t.csv", f'text\n"{text}"'))
    assert [(d.text, d.events) for d in found] == [(text, None)] * 4


def test_brackets_in_code_are_not_marks():
    source = "Set `a <first>` now.\n\n```\nsend <second> <third>\n```"
    (document,) = read(write("a.md", source), marks=True)
    assert (document.text, document.events) == ("Set a <first> now.\n\nsend <second> <third>", None)


@pytest.mark.parametrize(("start", "end"), [(3, 8), (5, 10)])
def test_offsets_that_are_off_by_one_are_refused(start, end):
    with pytest.raises(BadInput, match="must count characters"):
        read({"text": STORM, "events": [{"id": "e", "start": start, "end": end}]})


def test_null_events_mean_that_brackets_are_not_marks():
    assert read({"text": "The <storm> <cut> it.", "events": None}, marks=True)[0].events is None


@given(
    st.lists(st.tuples(st.text("aé🌩\u0301 \n."), st.sampled_from(["fire", "déluge"])), min_size=2)
)
def test_no_letter_shifts_a_mark(parts):
    (document,) = read(
        {"text": "".join(f"{before} <{event}> " for before, event in parts)}, marks=True
    )
    assert words(document) == [event for _, event in parts]


VALUES = st.recursive(
    st.none() | st.integers(-2, 3) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "mention", "offset", "start", "a"]), inner)
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["id", "text", "tokens", "events", "pairs"]), VALUES))
def test_any_object_is_a_document_or_a_problem(record):
    skipped = []
    assert len(read(STORM, record, skipped=skipped)) == (1 if skipped else 2)


def test_maven_ere_has_every_pair_labelled_with_its_direction():
    mentions = [
        {"id": "m1", "sent_id": 0, "offset": [1, 3]},
        {"id": "m2", "sent_id": 1, "offset": [1, 2]},
        {"id": "m3", "sent_id": 1, "offset": [2, 3]},
    ]
    bare = {"id": "d", "tokens": [["Power", "went", "out", "."], ["A", "storm", "passed", "."]]}
    events = [{"id": f"E{n}", "mention": [mention]} for n, mention in enumerate(mentions)]
    relations = {"CAUSE": [], "PRECONDITION": [["E1", "E0"]]}
    labelled, unlabelled = read(
        bare | {"events": events, "causal_relations": relations},
        bare | {"id": "t", "event_mentions": mentions},
    )
    assert labelled.text == "Power went out. A storm passed."
    assert words(labelled) == words(unlabelled) == ["went out", "storm", "passed"]
    assert [(p.causal, p.cause) for p in labelled.pairs] == [(True, "m2"), *[(False, None)] * 2]
    assert unlabelled.pairs is None


def test_eventstoryline_keeps_its_id_and_topic_and_is_labelled_only_in_the_corpus(data):
    path = data / "eventstoryline" / ANNOTATED / "1/1_10ecbplus.xml.xml"
    (inside,), (copy,) = read(path), read(write(path.name, path.read_text()))
    assert (inside.id, inside.group) == (copy.id, copy.group) == ("1_10ecbplus", "1")
    assert any(pair.cause for pair in inside.pairs)
    assert (copy.events, copy.pairs) == (inside.events, None)
