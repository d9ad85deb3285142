import re

from hypothesis import given
from hypothesis import strategies as st

from butfor.results.report.drawing import draw
from butfor.results.spreadsheet import to_csv
from butfor_services.graph_builder.roots import sources_of
from butfor_services.metrics.themes import Cause, group_causes
from butfor_shared.excerpts import excerpt
from butfor_shared.messages import Event, Graph, Link
from butfor_shared.messages.links import leads_to

edges = st.dictionaries(
    st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")), st.floats(0.3, 1)
)


def graph_of(links, labels=None):
    events = [
        Event(id=name, start=0, end=1, label=(labels or {}).get(name, name)) for name in "abcdef"
    ]
    links = [
        Link(cause=a, effect=b, probability=p, cause_span=(0, 1), effect_span=(0, 1), verdict=a + b)
        for (a, b), p in links.items()
        if a != b
    ]
    graph = Graph(id="g", events=events, links=links, root_causes=[])
    return graph.model_copy(update={"root_causes": sources_of(graph.links)})


def test_a_chain_goes_step_by_step_from_its_root():
    graph = graph_of({("b", "c"): 0.9, ("a", "c"): 0.9, ("a", "b"): 0.8, ("c", "d"): 0.9})
    assert graph.root_causes[0] == "a"
    assert [link.verdict for link in graph.main_chain()] == ["ab", "bc", "cd"]
    assert [[link.verdict for link in chain] for chain in graph.why("C")] == [["ab", "bc"]]


@given(edges)
def test_steps_lead_wherever_links_do_even_round_a_cycle(links):
    graph = graph_of(links)
    assert all(leads_to(graph.steps, link.cause, link.effect, 0) for link in graph.links)
    assert bool(graph.main_chain()) == bool(graph.links)


@given(edges)
def test_every_arrow_is_drawn_downwards_between_distinct_places(links):
    graph = graph_of(links)
    if graph.links:
        drawing = draw(graph, graph.root_causes[:3])
        assert all(arrow.start.y < arrow.end.y for arrow in drawing.arrows)
        assert len({(box.x, box.y) for box in drawing.boxes}) == len(drawing.boxes)


@given(st.text(min_size=1) | st.text('"]`<>#;%|\n-', min_size=1))
def test_no_label_can_break_the_mermaid(label):
    lines = graph_of({("a", "b"): 0.5}, {"a": label}).to_mermaid().split("\n")
    assert len(lines) == 4
    assert re.fullmatch(r"""  n0\["(?:[\w .,'-]|#\d+;)*"\]""", lines[1])


def test_no_cell_can_run_as_a_formula():
    assert (
        to_csv([["=1+1", " @x", "-2+3", "-2.5", -3, "a=b"]]) == "'=1+1,' @x,'-2+3,-2.5,-3,a=b\r\n"
    )


def test_root_causes_worded_alike_are_grouped():
    labels = [
        "the certificate had expired",
        "disk filled up",
        "TLS certificate expiry",
        "pump failed",
        "fan failed",
    ]
    groups = group_causes(Cause(str(n), label, "") for n, label in enumerate(labels))
    assert [[cause.document for cause in group] for group in groups] == [
        ["0", "2"],
        ["1"],
        ["3"],
        ["4"],
    ]


@given(st.text("ab .\nA", min_size=4), st.data())
def test_an_excerpt_still_points_at_its_events(text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = sorted(tuple(data.draw(ends)) for _ in range(2))
    kept, moved = excerpt(text, spans)
    assert [kept[a:b] for a, b in moved] == [text[a:b] for a, b in spans]
