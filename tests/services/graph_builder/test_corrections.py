import pytest

from butfor_services.graph_builder.corrections import Correction, correct
from butfor_shared.messages import Event, Graph

TEXT = "Nobody rotated the logs. So the disk filled up."
DISK = Event(id="e1", start=28, end=46, label="the disk filled up", role="root-cause")


def graph():
    quotes = {"e1": "So the disk filled up."}
    return Graph(id="r", events=[DISK], links=[], root_causes=["e1"], quotes=quotes)


@pytest.mark.parametrize(
    ("words", "quotes"),
    [("rotated the logs", ["Nobody rotated the logs."]), ("poor upkeep", []), ("none", [])],
)
def test_the_quotes_are_those_of_the_corrected_root_cause(words, quotes):
    corrected = correct(graph(), TEXT, Correction(report="r", root_cause=words), ())
    assert list(corrected.quotes.values()) == quotes
    assert corrected.quotes.keys() <= set(corrected.root_causes)


def test_a_changed_copy_of_a_graph_has_nothing_cached_from_the_old():
    old = graph()
    assert (old.labels, old.causes_without_action) == ({"e1": "the disk filled up"}, ["e1"])
    copy = old.model_copy(update={"events": []})
    assert (copy.labels, copy.causes_without_action) == ({}, [])
