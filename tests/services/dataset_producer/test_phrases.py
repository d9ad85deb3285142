from pathlib import Path
from unittest.mock import Mock

import pytest

from butfor_services.dataset_producer import phrases
from butfor_services.dataset_producer.inputs import read_documents


@pytest.mark.parametrize("cell", ["w{}", "step w{}", "step#{}"])
def test_a_documents_text_is_gone_through_once_however_many_rows_name_its_words(monkeypatch, cell):
    folded = Mock(wraps=phrases._folded)
    monkeypatch.setattr(phrases, "_folded", folded)
    text = " ".join(f"step w{n}" for n in range(1, 202))
    rows = [f"1,{text * (n == 1)},{cell.format(n)},{cell.format(n + 1)}" for n in range(1, 201)]
    Path("t.csv").write_text("\n".join(["id,text,event_a,event_b", *rows]))
    (document,) = read_documents("t.csv")
    assert len(document.pairs) == 200
    assert folded.call_count < 3 * len(text.split())
