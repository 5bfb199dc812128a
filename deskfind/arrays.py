"""Operations on runs and ranges of flat arrays, which NumPy leaves to its callers."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

NONE: Array = np.empty(0, np.int64)

_SLICE_COST = 200
"""Taking one slice costs about as much as copying this many items by index."""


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


def joined(pieces: list[Array]) -> Array:
    """The pieces end to end, without a copy where there is only one."""
    if len(pieces) == 1:
        return pieces[0]
    return np.concatenate(pieces) if pieces else NONE


def narrowed(values: Array) -> Array:
    """Non-negative integers in the smallest unsigned type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), copy=False)
