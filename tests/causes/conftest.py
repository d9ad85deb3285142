import pytest

from butfor_services.pair_finder import detection, scoring
from tests.causes.reports import keyless


@pytest.fixture
def read_keylessly(monkeypatch):
    """Replaces the statement model with a reading that has this root cause, or none."""
    monkeypatch.setattr(scoring, "why_unreadable", lambda *_: None)

    def read(root):
        monkeypatch.setattr(detection, "detect", lambda document: keyless(document.text, root))

    return read
