"""What another system publishes is read as a line of JSON Lines is."""

import json

import pytest

from butfor.serving.published import read_published
from butfor_services.dataset_producer.inputs import read_documents
from butfor_shared.messages import Document, Sweep
from butfor_shared.runtime.kafka.catalogue import Unreadable
from tests.support import document, write_lines

PLACE = (1_800_000_000_000, 7)


def published(record, key=None):
    return read_published(key, json.dumps(record).encode(), PLACE)


@pytest.mark.parametrize(
    "own",
    [
        {"kind": "postmortem"},
        {"task": "follow up", "done": True, "position": "open"},
        {"kind": "document", "task": "audit", "done": [0], "sweep": "weekly", "schema_version": 7},
    ],
)
def test_a_senders_own_fields_change_nothing(own):
    (line,) = read_documents(write_lines("in.jsonl", [document() | own]))
    assert published(document() | own) == line.model_copy(update={"published": PLACE})
    assert (line.task, line.done, line.position, line.sweep) == ("identify", (), 0, None)


def test_a_document_with_no_id_goes_by_its_key_or_else_its_text():
    first, again, other = ({"Text": text, "meta": n} for n, text in enumerate(["A.", "A.", "B."]))
    assert published(first, b"INC-7").id == "INC-7"
    assert published(first).id == published(again).id != published(other).id


def test_offsets_that_count_bytes_are_refused_and_the_sender_can_be_told():
    record = document("INC-7", "Café storm cut the power.")
    for event in record["events"]:
        event["start"], event["end"] = event["start"] + 1, event["end"] + 1
    with pytest.raises(Unreadable, match="must count characters") as refused:
        published(record)
    assert refused.value.message.id == "INC-7"


def test_the_commands_own_documents_are_read_whole():
    sweep = Sweep(id="s", methods=["direct"], models=["p/m"])
    sent = Document(**document(), sweep=sweep, task="text-length", position=3, done=[1])
    assert read_published(b"d1", sent.to_json(), PLACE) == sent
    with pytest.raises(Unreadable, match="newer than 1"):
        published(json.loads(sent.to_json()) | {"schema_version": 2})
