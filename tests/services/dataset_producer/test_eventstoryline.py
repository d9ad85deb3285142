import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.dataset_producer import prose
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.dataset_producer.structure import draw
from tests.support import cli, read_lines


@pytest.fixture(scope="module")
def corpus(data):
    return read_corpus(data)


def pairs_of(documents):
    return {(d.id, p.a, p.b): p for d in documents for p in d.pairs}


def test_finds_the_published_counts(corpus):
    counts = Counter((p.slices["eventstoryline"], p.causal) for p in pairs_of(corpus).values())
    assert (len(corpus), sum(len(d.events) for d in corpus)) == (258, 5334)
    assert counts == {
        ("same-sentence", True): 1770,
        ("same-sentence", False): 10347 - 1770,
        ("cross-sentence", True): 3855,
        ("cross-sentence", False): 60232 - 3855,
    }
    assert sum(p.causal and not p.cause for p in pairs_of(corpus).values()) == 23


def test_passages_read_as_prose(corpus):
    assert [d.id for d in corpus if re.search(r"^http|\s[,;]", d.text)] == []


@pytest.mark.parametrize(
    ("suite", "size"), [("text-length", 2400), ("event-count", 1680), ("event-distance", 720)]
)
def test_data_build_writes_balanced_pairs(data, tmp_path, suite, size):
    assert cli("data", "build", suite, "--data", data, "--out", "a.jsonl").returncode == 0
    pairs = [pair for document in read_lines("a.jsonl") for pair in document["pairs"]]
    cells = Counter((pair["slices"][suite], pair["causal"]) for pair in pairs)
    assert list(cells.values()) == [size // 6] * 6


def test_the_seed_decides_the_draw(data, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli("data", "build", "event-distance", "--data", data, "--seed", seed, "--out", name)
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


def test_a_limit_is_balanced_and_part_of_any_larger_one(corpus):
    small, large = (pairs_of(draw("text-length", corpus, 0, limit)) for limit in (60, 500))
    assert small.keys() <= large.keys()
    assert set(Counter((*p.slices.values(), p.causal) for p in small.values()).values()) == {10}


def test_a_limit_on_the_whole_corpus_keeps_its_share_of_causal_pairs(corpus):
    pairs = pairs_of(draw("eventstoryline", corpus, 0, 1000)).values()
    assert sum(pair.causal for pair in pairs) == 80


@pytest.mark.parametrize(
    "text",
    [
        "It cost $35,000 (6.1%), at 11:30 a.m. in the U.S. state-run camp.",
        "In 2010, 12 people didn’t leave; why?",
    ],
)
def test_tokens_become_prose(text):
    assert prose.join([re.findall(r"\w+|\S", text)])[0] == text


@given(st.lists(st.lists(st.sampled_from([*"a1,.\"'(-’", "word", '"He']), min_size=1)))
def test_offsets_point_at_the_tokens(sentences):
    text, spans = prose.join(sentences)
    assert [text[a:b] for a, b in spans] == [token for tokens in sentences for token in tokens]
