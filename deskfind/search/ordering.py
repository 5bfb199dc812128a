"""Puts the first of the hits in order, without sorting the rest. Ties break by path."""

from typing import Any

import numpy as np

from deskfind.arrays import NONE, Array, joined
from deskfind.index.snapshot import Snapshot


def first_in_order(snapshot: Snapshot, docs: Array, scores: Array, sort: str, count: int) -> Array:
    """The indices into ascending `docs` of the first `count` of them, in order (int64)."""
    keys = None
    if sort in ("relevance", "date", "size"):
        keys = scores if sort == "relevance" else snapshot.column(sort).take(docs)
    slots = _contenders(snapshot, docs, keys, sort, count)
    chosen = docs.take(slots)
    columns: list[list[Any]] = [snapshot.rows("address", chosen), slots.tolist()]
    if keys is not None:
        columns.insert(0, (-keys.take(slots)).tolist())
    elif sort == "name":
        columns.insert(0, snapshot.rows("name", chosen))
    return np.array([row[-1] for row in sorted(zip(*columns, strict=True))[:count]], np.int64)


def _contenders(
    snapshot: Snapshot, docs: Array, keys: Array | None, sort: str, count: int
) -> Array:
    """Those with a larger key than the last place has, and each segment's first that tie for it."""
    if len(docs) <= count:
        return np.arange(len(docs))
    kept, tied = [], NONE
    if keys is None:
        tied = np.arange(len(docs))
    else:
        last = np.partition(keys, -count)[-count]
        slots: Array = (keys >= last).nonzero()[0]
        if len(slots) <= 3 * count:
            return slots
        is_ahead = keys.take(slots) > last
        kept, tied = [slots[is_ahead]], slots[~is_ahead]
    for segment, _, own in snapshot.by_segment(docs.take(tied)):
        here, tied = tied[: len(own)], tied[len(own) :]
        if len(own) > count:
            ranks = segment.column("name_rank" if sort == "name" else "path_rank").take(own)
            here = here[ranks <= np.partition(ranks, count - 1)[count - 1]]
        kept.append(here)
    return np.sort(joined(kept))
