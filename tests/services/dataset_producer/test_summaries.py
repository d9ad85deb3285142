import json
from pathlib import Path

import pandas as pd
import pytest

from butfor_services.dataset_producer.summaries import read_summaries
from butfor_shared.errors import BadInput

ROWS = [
    {"ID": 7, "Source": "Cause\n\nA <seal> and a <valve> wore out.", "Summary": "Wear did it."},
    {"ID": None, "Source": "It rained.", "Summary": "Rain fell."},
]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl", "a.json"])
def test_every_format_gives_the_same_summaries(name):
    pd.DataFrame(ROWS, dtype=object).to_csv("a.csv", sep=";", index=False)
    pd.DataFrame(ROWS).to_excel("a.xlsx", index=False)
    Path("a.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    Path("a.json").write_text(json.dumps(ROWS))
    first, second = read_summaries(Path(name))
    assert (first.id, first.source.text, first.summary) == ("7", ROWS[0]["Source"], "Wear did it.")
    assert (first.source.blocks[0].kind, second.id) == ("heading", f"{name}#2")


def test_every_problem_is_named():
    lines = [json.dumps(ROWS[0]), "{", json.dumps({"source": "It rained."}), json.dumps(ROWS[0])]
    Path("a.jsonl").write_text("\n".join(lines))
    problems = r"(?s):2: broken JSON.*:3: its summary is missing.*:4: duplicate id '7'"
    with pytest.raises(BadInput, match=problems):
        read_summaries(Path("a.jsonl"))
