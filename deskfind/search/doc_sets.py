"""Set operations on documents, each set an ascending int64 array."""

import threading
from collections.abc import Sequence

import numpy as np

from deskfind.arrays import NONE, Array, locate, run_starts

_SEARCH_COST = 8
"""A binary search costs about as much as this many steps through a table."""


class _Scratch(threading.local):
    table: Array = np.empty(0, np.int32)
    """The place of each document of `listed`. The rest is left over from earlier sets."""
    listed: Array = NONE


_scratch = _Scratch()


def shared(first: Array, second: Array) -> tuple[Array, Array]:
    """Where the documents that are in both sets stand in the first, and in the second."""
    if len(first) > len(second):
        return shared(second, first)[::-1]
    if len(first) * _SEARCH_COST <= len(second) + 256:
        found, places = locate(second, first)
        return found.nonzero()[0], places
    if _scratch.listed is not second:
        if len(_scratch.table) <= second[-1]:
            _scratch.table = np.zeros(second[-1] + second[-1] // 8 + 1, np.int32)
        _scratch.table[second] = np.arange(len(second), dtype=np.int32)
        _scratch.listed = second
    places = _scratch.table.take(first, mode="clip").astype(np.int64)
    own = (second.take(places, mode="clip") == first).nonzero()[0]
    return own, places if len(own) == len(first) else places.take(own)


def both(first: Array, second: Array) -> Array:
    """The documents in both sets."""
    return first.take(shared(first, second)[0])


def without(first: Array, second: Array) -> Array:
    """The documents of the first set that are not in the second."""
    kept = np.ones(len(first), np.bool_)
    kept[shared(first, second)[0]] = False
    return first[kept]


def either(sets: Sequence[Array]) -> Array:
    """The documents in any of the sets."""
    sets = sorted((docs for docs in sets if len(docs)), key=len)
    if len(sets) <= 1:
        return sets[0] if sets else NONE
    *others, largest = sets
    other_count, size = sum(map(len, others)), max(int(docs[-1]) for docs in sets) + 1
    if other_count * _SEARCH_COST <= len(largest):
        # A word's few names and titles seldom add a file to its bodies, and then nothing is made.
        extra = without(either(others), largest)
        return _inserted(largest, extra) if len(extra) else largest
    if (other_count + len(largest)) * 8 > size:
        mask = np.zeros(size, np.bool_)
        for docs in sets:
            mask[docs] = True
        return mask.nonzero()[0]
    every = np.concatenate(sets)
    every.sort(kind="stable")  # This kind merges runs that are in order already.
    return every.take(run_starts(every))


def _inserted(docs: Array, extra: Array) -> Array:
    places = docs.searchsorted(extra) + np.arange(len(extra))
    is_old = np.ones(len(docs) + len(extra), np.bool_)
    is_old[places] = False
    result = np.empty(len(is_old), np.int64)
    result[is_old], result[places] = docs, extra
    return result
