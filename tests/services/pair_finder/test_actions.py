"""A cause is said to have no action item only where the report surely plans nothing for it."""

import pytest

import butfor
from butfor_shared.messages import Event, Graph

REPORT = """# Search outage

Search was down for six hours. The root cause was that the disk on the indexing node filled up with
log files. We deleted the files, and search recovered.

"""
needs_weights = pytest.mark.xdist_group("hf")


def read(ending):
    (graph,) = butfor.identify(REPORT + ending).graphs
    assert graph.root_causes
    return graph


@needs_weights
@pytest.mark.parametrize(
    "ending", ["", "## Action items\n\n- None\n\n## Links\n\n- https://example.com/graphs/12"]
)
def test_a_report_that_plans_nothing_has_no_action_for_its_root_cause(ending):
    graph = read(ending)
    assert graph.root_causes[0] in graph.causes_without_action


@needs_weights
@pytest.mark.parametrize(
    ("ending", "action"),
    [
        ("## Action items\n\n- https://example.com/issues/7", "https://example.com/issues/7"),
        ("## Actionables\n\n|Ticket|Owner|\n|-|-|\n|OPS-12|Ann|", "OPS-12 | Ann"),
        ("Follow-up: OPS-12", "OPS-12"),
        ("We will update the on-call rota.", "We will update the on-call rota"),
        ("We refunded them, and will add a lock.", "add a lock"),
    ],
)
def test_an_action_that_may_be_about_anything_leaves_the_question_open(ending, action):
    graph = read(ending)
    (label,) = (graph.labels[event.id] for event in graph.events if event.role == "action")
    assert label.endswith(action)
    assert graph.causes_without_action == []


@pytest.mark.parametrize(
    ("action", "lacking"),
    [
        ({"addresses": ("alarm",)}, ["disk"]),
        ({"addresses": ("alarm",), "addresses_guessed": True}, []),
        ({}, []),
    ],
)
def test_only_what_is_known_of_an_action_shows_that_a_cause_has_none(action, lacking):
    events = [
        Event(id="disk", start=0, end=1, role="root-cause"),
        Event(id="alarm", start=1, end=2, role="contributing"),
        Event(id="task", start=2, end=3, role="action", **action),
    ]
    graph = Graph(id="r", events=events, links=[], root_causes=["disk"])
    assert graph.causes_without_action == lacking
