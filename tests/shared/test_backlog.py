from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from butfor_shared.runtime.kafka.backlog import TURN, Backlog


def served(keys, by_key):
    backlog, order = Backlog(by_key=by_key), []
    for offset, key in enumerate(keys):
        backlog.append(SimpleNamespace(key=key, value=b"v", offset=offset))
    while backlog:
        order.append(backlog.first.offset)
        backlog.drop_first()
    return order


def test_a_small_document_waits_one_turn_behind_a_large_one():
    assert served([b"large"] * 5000 + [b"small"], by_key=True).index(5000) == TURN


@given(st.lists(st.tuples(st.sampled_from([b"a", b"b", None]), st.integers(1, 3 * TURN))))
def test_every_record_is_served_once_and_in_its_keys_order(runs):
    keys = [key for key, length in runs for _ in range(length)]
    order = served(keys, by_key=True)
    assert served(keys, by_key=False) == sorted(order) == list(range(len(keys)))
    for key in set(keys):
        own = [offset for offset in order if keys[offset] == key]
        assert own == sorted(own)
