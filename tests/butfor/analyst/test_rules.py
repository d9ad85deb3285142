"""Chains, drawings, templates and gauges, on graphs that are made here."""

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor.results.incidents.drawing import MOST_EVENTS, drawn_links, ends_of
from butfor_services.metrics.themes.blanks import is_blank_template
from butfor_services.metrics.themes.gauges import read_causes
from butfor_services.metrics.themes.trends import countable_fields, date_of
from butfor_shared.messages import Block, Event, Graph, Link

edges = st.dictionaries(
    st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")), st.floats(0.3, 1)
)


def graph_of(strengths, names="abcdef", **fields):
    spans = {name: (place, place + 1) for place, name in enumerate(names)}
    events = [Event(id=name, start=start, end=end) for name, (start, end) in spans.items()]
    links = [
        Link(
            cause=a,
            effect=b,
            probability=p,
            cause_span=spans[a],
            effect_span=spans[b],
            verdict=a + b,
        )
        for (a, b), p in strengths.items()
        if a != b
    ]
    roots = [link.cause for link in links[:1]]
    return Graph(**{"id": "g", "events": events, "links": links, "root_causes": roots} | fields)


def reach(links):
    network = networkx.DiGraph((link.cause, link.effect) for link in links)
    return {event: networkx.descendants(network, event) for event in network}


def test_a_chain_goes_step_by_step_from_its_root():
    graph = graph_of({("a", "c"): 0.9, ("b", "c"): 0.9, ("a", "b"): 0.8, ("c", "d"): 0.9})
    assert [link.verdict for link in graph.main_chain()] == ["ab", "bc", "cd"]
    assert [[link.verdict for link in chain] for chain in graph.why("C")] == [["ab", "bc"]]


@given(edges)
def test_steps_lead_wherever_links_do_even_round_a_cycle(strengths):
    graph = graph_of(strengths)
    assert reach(step for steps in graph.steps.values() for step in steps) == reach(graph.links)
    assert bool(graph.main_chain()) == bool(graph.links)
    chains = graph.why("c")
    assert bool(chains) == any(link.effect == "c" for link in graph.links)
    for chain in chains:
        assert [link.effect for link in chain] == [*(link.cause for link in chain[1:]), "c"]


def test_events_that_are_all_causal_become_one_chain_of_which_a_part_is_drawn():
    names = [f"{number:03}" for number in range(100)]
    graph = graph_of({(a, b): None for a in names for b in names if a < b}, names)
    assert [link.effect for link in graph.main_chain()] == names[1:]
    assert sorted(ends_of(drawn_links(graph))) == names[:MOST_EVENTS]


@pytest.mark.parametrize(
    ("name", "text", "is_blank"),
    [
        ("docs/postmortem-template.md", "Explain why. For example, a bug.", True),
        ("a.md", "[Incident title]\nDate: YYYY-MM-DD\nA runaway process.", True),
        ("a.md", "Incident on {{date}}\nIt was caused by {{CAUSE}}.", True),
        ("a.md", "Summary\n\nImpact\n\nCause", True),
        ("a.md", "[Incident title]\nAt 09:14 the disk filled up.", False),
        ("a.md", "On [date] the valve stuck, and the tank overflowed.", False),
        ("email-template-outage.md", "A bad template broke the mail.", False),
        ("a.md", "Summary\n\nImpact\n\nCause\n\nUnknown.", False),
    ],
)
def test_a_blank_template_is_told_from_a_report(name, text, is_blank):
    headings = [word for word in ("Summary", "Impact", "Cause") if word in text]
    blocks = [
        Block(kind="heading", start=text.find(h), end=text.find(h) + len(h)) for h in headings
    ]
    assert is_blank_template(graph_of({}, "", id=name), text, blocks) == is_blank


def test_meta_of_any_shape_is_counted_only_where_values_repeat():
    metas = [{"team": "web", "id": 1, "date": 5}, {"team": ["web", {}], "id": 2}, "text", None]
    graphs = [graph_of({}, meta=meta) for meta in [*metas, {"date": "2024-13-01"}]]
    assert countable_fields(graphs) == ["team"]
    assert {date_of(graph) for graph in graphs} == {None}


def test_gauges_count_categories_and_bound_their_labels():
    root = Event(id="a", start=0, end=1, label="secret words", role="root-cause")
    kinds = ["Capacity", "Capacity", *map(str, range(150))]
    graphs = [graph_of({}, events=[root], root_causes=["a"], category=kind) for kind in kinds]
    graphs += [graph_of({}), graph_of({}, status="failed")]
    values = {(gauge.name, *labels): value for gauge, labels, value in read_causes(graphs)}
    assert values["butfor_root_causes", "Capacity"] == 2
    assert values["butfor_root_causes_without_action", "Other"] == 51
    assert (values["butfor_reports", "none"], values["butfor_reports", "unfinished"]) == (1, 1)
    assert "secret" not in str(values)
