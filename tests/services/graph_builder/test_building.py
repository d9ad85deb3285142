import networkx
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.graph_builder.building import (
    NOT_ESTABLISHED,
    ONLY_SUSPECTED,
    build_graph,
)
from butfor_shared.messages import Event, Verdict

ROLES = ["root-cause", "trigger", "contributing", "step", "impact", "response", "action"]
pairs = st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")).filter(
    lambda pair: pair[0] != pair[1]
)


def event(name, role, **fields):
    return Event(id=name, start=0, end=1, label=name, role=role, **fields)


def build(events, links):
    about = {"sweep": "s", "task": "identify", "item": "i", "case": "c", "models": ()}
    verdicts = [
        Verdict(
            **about,
            id=a + b,
            method="encoder",
            status="decided",
            a=a,
            b=b,
            cause=a,
            causal=probability > 0.5,
            probability=probability,
        )
        for (a, b), probability in links.items()
    ]
    return build_graph("g", events, verdicts, None)


@given(
    st.lists(st.sampled_from(ROLES), min_size=6, max_size=6),
    st.dictionaries(pairs, st.floats(0.3, 1)),
)
def test_links_are_direct_steps_to_an_impact_and_no_root_follows_from_another(roles, links):
    roles = dict(zip("abcdef", roles, strict=True))
    graph = build([event(name, role) for name, role in roles.items()], links)
    network = networkx.DiGraph((link.cause, link.effect) for link in graph.links)
    assert set(networkx.transitive_reduction(network).edges) == set(network.edges)
    for name in network:
        assert roles[name] not in {"response", "action"}
        reached = networkx.descendants(network, name)
        assert "impact" in {roles[each] for each in {name, *reached}}
        assert name not in graph.root_causes or reached.isdisjoint(graph.root_causes)
    assert len(graph.root_causes) <= 3
    assert {e.id for e in graph.events if e.role == "root-cause"} == set(graph.root_causes)


def test_the_likelier_root_cause_comes_first_and_a_shortcut_is_dropped():
    events = [
        event("a", "root-cause", probability=0.5),
        event("b", "root-cause", probability=0.8),
        event("c", "step"),
        event("d", "impact"),
    ]
    graph = build(events, {("a", "d"): 0.9, ("b", "d"): 0.9, ("b", "c"): 0.7, ("c", "d"): 0.7})
    assert graph.root_causes == ["b", "a"]
    assert [link.verdict for link in graph.links] == ["ad", "bc", "cd"]


def test_a_suspected_cause_is_no_root_cause():
    events = [event("a", "root-cause", suspected=True), event("b", "impact")]
    graph = build(events, {("a", "b"): 0.9})
    assert (graph.root_causes, graph.note) == ([], ONLY_SUSPECTED)


def test_a_root_cause_whose_every_link_the_judge_denies_is_dropped():
    graph = build([event("a", "root-cause"), event("b", "impact")], {("a", "b"): 0.1})
    assert (graph.root_causes, graph.note) == ([], NOT_ESTABLISHED)


def test_given_events_keep_every_link_and_their_roots_are_where_chains_start():
    links = {("b", "c"): 0.9, ("a", "c"): 0.9, ("a", "b"): 0.8, ("d", "c"): 0.6}
    graph = build([event(name, None) for name in "abcd"], links)
    assert (graph.root_causes, len(graph.links)) == (["a", "d"], 4)
