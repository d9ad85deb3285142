from hypothesis import given
from hypothesis import strategies as st

from butfor_shared.runtime.kafka.offsets import Offsets


def replayed(offsets, end):
    """What a new owner of the partition would handle."""
    committed, metadata = offsets.to_commit()
    successor = Offsets(committed, metadata)
    return {offset for offset in range(committed, end) if successor.begin(offset)}


@given(st.lists(st.tuples(st.integers(0, 40), st.sets(st.integers(0, 39))), max_size=4))
def test_crash_after_crash_replays_exactly_the_unfinished(lives):
    left, commit = set(range(40)), (0, "")
    for fetched, finishing in lives:
        offsets = Offsets(*commit)
        for offset in range(commit[0], fetched):
            if offsets.begin(offset) and offset in finishing:
                offsets.finish(offset)
                left.remove(offset)
        assert replayed(offsets, 40) == left
        commit = offsets.to_commit()


def test_ranges_that_do_not_fit_are_replayed_from_some_point_on():
    offsets = Offsets()
    for offset in range(10_000):
        offsets.begin(offset)
    for offset in range(1, 10_000, 2):
        offsets.finish(offset)
    again = replayed(offsets, 10_000)
    cut = min(offset for offset in again if offset % 2)
    assert len(offsets.to_commit()[1]) <= 4096
    assert again == {*range(0, cut, 2), *range(cut, 10_000)}
    assert cut > 1000
