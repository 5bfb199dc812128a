"""Operations on runs and ranges of flat arrays, which NumPy leaves to its callers."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
Numbers = Array | list[int]
"""Many numbers are quicker to work with as an array, and a few as a list."""

NONE: Array = np.empty(0, np.int64)
MIXER = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by it spreads any 64-bit number over the high bits."""

_SLICE_COST = 200
"""Taking one slice costs about as much as copying this many items by index."""


@cache
def keep_freed_memory() -> None:
    """Has glibc reuse the memory of large arrays, where it would pay in page faults for each.

    It keeps twice as much as the largest block that it has been given back: see mallopt(3).
    """
    np.empty(16 << 20, np.uint8)


def offsets(lengths: Array) -> Array:
    """Where each of the given lengths starts when laid end to end, then their total (int64)."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=result[1:])
    return result


def spread(starts: Array, stops: Array) -> Array:
    """Every index of each range in turn (int64)."""
    if len(starts) <= 1:
        return np.arange(int(starts[0]), int(stops[0])) if len(starts) else NONE
    lengths = np.subtract(stops, starts, dtype=np.int64)
    ends = np.add.accumulate(lengths)
    indices: Array = (stops - ends).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def gather(values: Array, starts: Array, stops: Array) -> Array:
    """The given ranges of `values`, end to end. One range comes back as a view."""
    if len(starts) == 1:
        return values[starts[0] : stops[0]]
    if len(starts) > 16 and (stops - starts).sum() < _SLICE_COST * len(starts):
        return values.take(spread(starts, stops))
    ranges = zip(starts.tolist(), stops.tolist(), strict=True)
    return np.concatenate([values[start:stop] for start, stop in ranges] or [values[:0]])


def run_starts(values: Array) -> Array:
    """The index at which each run of equal values starts (int64)."""
    changes = np.empty(len(values), np.bool_)
    changes[:1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes.nonzero()[0]


def run_lengths(starts: Array, total: int) -> Array:
    """The length of each run, given where the runs start among `total` items (int64)."""
    lengths = np.empty(len(starts), np.int64)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def distinct(values: Array) -> Array:
    """The distinct values in ascending order; several times as fast as `np.unique`."""
    ordered = np.sort(values)
    return ordered.take(run_starts(ordered))


def locate(ascending: Array, wanted: Array) -> tuple[Array, Array]:
    """Which of `wanted` are in `ascending` (bool), and the index there of each that is."""
    if not len(ascending):
        return np.zeros(len(wanted), np.bool_), NONE
    places = ascending.searchsorted(wanted)
    found: Array = ascending.take(places, mode="clip") == wanted
    return found, places[found]


def may_be_among(values: Array, wanted: Array) -> Array:
    """The indices of the 64-bit values that are wanted, and of a few others, found by a table."""
    bits = min((6 * len(wanted) + len(values) + 1).bit_length(), 24)
    table = np.zeros(1 << bits, np.bool_)

    def slots(keys: Array) -> Array:
        mixed = keys.view(np.uint64) * MIXER
        mixed >>= 64 - bits
        return mixed.view(np.int64)

    table[slots(wanted)] = True
    return table.take(slots(values)).nonzero()[0]


def is_among(values: Array, wanted: Array) -> Array:
    """Which of the 64-bit values are wanted (bool). Neither need be in order."""
    result = np.zeros(len(values), np.bool_)
    if len(candidates := may_be_among(values, wanted)):
        result[candidates] = locate(np.sort(wanted), values.take(candidates))[0]
    return result


def joined(pieces: Sequence[Array]) -> Array:
    """The pieces end to end, without a copy where there is only one."""
    if len(pieces) == 1:
        return pieces[0]
    return np.concatenate(pieces) if pieces else NONE


def narrowed(values: Array) -> Array:
    """Non-negative integers in the smallest unsigned type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), copy=False)


def summed(keys: Array, counts: Array, key_limit: int) -> tuple[Array, Array]:
    """The distinct keys (int64, ascending), and for each the sum of its counts (unsigned)."""
    if (keys[1:] > keys[:-1]).all():
        return keys.astype(np.int64, copy=False), counts
    if len(keys) * 6 > key_limit:
        totals: Array = np.zeros(key_limit, np.uint32)
        np.add.at(totals, keys, counts.astype(np.uint32))
        keys = (totals > 0).nonzero()[0]
        return keys, totals.take(keys)
    # The count rides in the low bits through the sort, which is twice as fast if 32 bits will do.
    bits = int(counts.max()).bit_length()
    keys = keys.astype(np.uint32 if key_limit << bits <= 1 << 32 else np.uint64)
    keys <<= bits
    keys |= counts
    keys.sort()
    counts = keys.astype(np.uint32) & (1 << bits) - 1
    keys >>= bits
    firsts, repeats = run_starts(keys), (keys[1:] == keys[:-1]).nonzero()[0]
    totals = counts.take(firsts)
    np.add.at(totals, repeats - np.arange(len(repeats)), counts[1:].take(repeats))
    return keys.take(firsts).astype(np.int64), totals


def largest(values: Array, count: int) -> Array:
    """The indices of the `count` largest values and of all that tie with the last (ascending)."""
    if len(values) <= count:
        return np.arange(len(values))
    # What a sample's best reach, at least as many of all the values do.
    step = math.isqrt(len(values) // (4 * count)) if len(values) > 4096 else 1
    indices: Array = (values >= np.partition(values[:: max(step, 1)], -count)[-count]).nonzero()[0]
    if step > 1:
        values = values.take(indices)
        indices = indices[values >= np.partition(values, -count)[-count]]
    return indices
