import re

from hypothesis import given
from hypothesis import strategies as st

from butfor.results.spreadsheet import to_csv
from butfor_services.graph_builder.roots import sources_of
from butfor_shared.excerpts import excerpt
from butfor_shared.messages import Event, Graph, Link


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


@given(st.text(min_size=1) | st.text('"]`<>#;%|\n-', min_size=1))
def test_no_label_can_break_the_mermaid(label):
    lines = graph_of({("a", "b"): 0.5}, {"a": label}).to_mermaid().split("\n")
    assert len(lines) == 4
    assert re.fullmatch(r"""  n0\["(?:[\w .,'-]|#\d+;)*"\]""", lines[1])


def test_no_cell_can_run_as_a_formula():
    assert (
        to_csv([["=1+1", " @x", "-2+3", "-2.5", -3, "a=b"]]) == "'=1+1,' @x,'-2+3,-2.5,-3,a=b\r\n"
    )


@given(st.text("ab .\nA", min_size=4), st.data())
def test_an_excerpt_still_points_at_its_events(text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = sorted(tuple(data.draw(ends)) for _ in range(2))
    kept, moved = excerpt(text, spans)
    assert [kept[a:b] for a, b in moved] == [text[a:b] for a, b in spans]
