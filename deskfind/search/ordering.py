"""Puts the first of the hits in order, without sorting the rest. Ties break by path."""

import numpy as np

from deskfind.arrays import Array, joined
from deskfind.index.snapshot import Snapshot


def first_in_order(snapshot: Snapshot, docs: Array, scores: Array, sort: str, count: int) -> Array:
    """The indices into ascending `docs` of the first `count` of them, in order (int64)."""
    keys = np.zeros(len(docs), np.uint8)
    if sort in ("relevance", "date", "size"):
        keys = -(scores if sort == "relevance" else snapshot.column(sort).take(docs))
    slots = (
        np.arange(len(docs))
        if len(docs) <= count
        else _contenders(snapshot, docs, keys, sort, count)
    )
    chosen = docs.take(slots)
    leading = snapshot.rows("name", chosen) if sort == "name" else keys.take(slots).tolist()
    rows = sorted(zip(leading, snapshot.rows("address", chosen), slots.tolist(), strict=True))
    return np.array([row[2] for row in rows[:count]], np.int64)


def _contenders(snapshot: Snapshot, docs: Array, keys: Array, sort: str, count: int) -> Array:
    """Those ahead of the last place, and each segment's first few of those tied for it."""
    last = np.partition(keys, count - 1)[count - 1] if keys.dtype != np.uint8 else 0
    slots = (keys <= last).nonzero()[0]
    if len(slots) <= 2 * count:
        return slots
    is_ahead = keys.take(slots) < last
    kept, tied = [slots[is_ahead]], slots[~is_ahead]
    for segment, _, own in snapshot.by_segment(docs.take(tied)):
        here, tied = tied[: len(own)], tied[len(own) :]
        if len(own) > count:
            ranks = segment.column("name_rank" if sort == "name" else "path_rank").take(own)
            here = here[ranks <= np.partition(ranks, count - 1)[count - 1]]
        kept.append(here)
    return np.sort(joined(kept))
