"""Set operations on documents, each set an ascending int64 array."""

from collections.abc import Sequence

import numpy as np

from deskfind.arrays import NONE, Array, locate, run_starts

_SEARCH_COST = 24
"""A binary search costs about as much as this many steps through a table."""
_CLEARED_PER_STEP = 48
"""So many bytes of a table are cleared in the time of one such step."""


def places_of(docs: Array, wanted: Array, limit: int | None = None) -> Array:
    """Where documents in any order are in the wanted set. Given a limit, that needs no order."""
    if not (len(docs) and len(wanted)):
        return NONE
    # The last entry stays False, and stands for all documents past the set.
    table = np.zeros(limit or wanted[-1] + 2, np.bool_)
    table[wanted] = True
    return table.take(docs, mode="clip").nonzero()[0]


def shared_places(first: Array, second: Array) -> Array:
    """Where the documents that are in both sets stand in the first."""
    if _are_few(first, second):
        return locate(second, first)[0].nonzero()[0]
    return locate(first, second)[1] if _are_few(second, first) else places_of(first, second)


def shared(first: Array, second: Array) -> tuple[Array, Array]:
    """Where the documents that are in both sets stand in the first, and in the second."""
    if len(first) > len(second):
        return shared(second, first)[::-1]
    if _are_few(first, second):
        found, places = locate(second, first)
        return found.nonzero()[0], places
    places = places_of(second, first)
    if len(places) == len(first):
        return np.arange(len(first)), places
    return shared_places(first, second.take(places)), places


def both(first: Array, second: Array) -> Array:
    """The documents in both sets."""
    smaller, larger = sorted((first, second), key=len)
    return larger.take(shared_places(larger, smaller))


def without(first: Array, second: Array) -> Array:
    """The documents of the first set that are not in the second."""
    kept = np.ones(len(first), np.bool_)
    kept[shared_places(first, second)] = False
    return first[kept]


def either(sets: Sequence[Array]) -> Array:
    """The documents in any of the sets."""
    sets = sorted((docs for docs in sets if len(docs)), key=len)
    if len(sets) <= 1:
        return sets[0] if sets else NONE
    *others, largest = sets
    other_count, size = sum(map(len, others)), max(int(docs[-1]) for docs in sets) + 1
    if other_count * 16 <= len(largest):
        # A word's few names and titles seldom add a file to its bodies, and then nothing is made.
        extra = without(either(others), largest)
        return _merged([largest, extra]) if len(extra) else largest
    if (other_count + len(largest)) * 8 > size:
        mask = np.zeros(size, np.bool_)
        for docs in sets:
            mask[docs] = True
        return mask.nonzero()[0]
    every = _merged(sets)
    return every.take(run_starts(every))


def _merged(sets: Sequence[Array]) -> Array:
    every = np.concatenate(sets)
    every.sort(kind="stable")  # This kind merges runs that are in order already.
    return every


def _are_few(docs: Array, others: Array) -> bool:
    """Whether searching for each of the documents among the others beats making a table."""
    if not len(docs):
        return True
    return len(docs) * _SEARCH_COST <= len(others) + int(docs[-1]) // _CLEARED_PER_STEP + 1000
