import contextlib

from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.records.entry import Entry, SmallestIds


@given(st.lists(st.tuples(st.text("abc", max_size=3), st.binary())), st.none() | st.integers(0, 9))
def test_smallest_is_the_start_of_a_stable_sort(pairs, size):
    entries = [Entry("train", id, str(n), content) for n, (id, content) in enumerate(pairs)]
    with contextlib.closing(SmallestIds(size)) as smallest:
        for entry in entries:
            smallest.add(entry)
        assert list(smallest) == sorted(entries, key=lambda entry: entry.id)[:size]
