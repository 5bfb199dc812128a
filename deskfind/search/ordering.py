"""Puts the first of the hits in order, without sorting the rest. Ties break by path."""

from collections.abc import Sequence

import numpy as np

from deskfind.arrays import NONE, Array, joined, largest
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot
from deskfind.search.scores import Scores

_MANY = 1000


def first_in_order(snapshot: Snapshot, docs: Array, scores: Scores, sort: str, count: int) -> Array:
    """The indices into ascending `docs` of the first `count` of them, in order (int64)."""
    keys = None
    if sort in ("relevance", "date", "size"):
        keys = scores.leading(count) if sort == "relevance" else snapshot.values(sort, docs)
    slots = _contenders(snapshot, docs, keys, sort, count)
    if keys is None:
        return slots.take(_by_label(snapshot, docs.take(slots), sort)[:count])
    keys = keys.take(slots)
    order = (-keys).argsort(kind="stable")
    ranked = keys.take(order)
    is_tied = np.zeros(len(order) + 1, np.bool_)
    is_tied[1:-1] = ranked[1:] == ranked[:-1]
    if len(places := (is_tied[1:] | is_tied[:-1]).nonzero()[0]):
        tied = np.sort(order.take(places))
        tied = tied.take(_by_label(snapshot, docs.take(slots.take(tied)), sort))
        order[places] = tied.take((-keys.take(tied)).argsort(kind="stable"))
    return slots.take(order[:count])


def _by_label(snapshot: Snapshot, docs: Array, sort: str) -> list[int]:
    """The indices of ascending documents, in the order of their names or else of their paths."""
    labels = snapshot.rows("address", docs)
    if sort == "name":
        labels = list(map(bytes.__add__, snapshot.rows("name", docs), labels))
    return sorted(_in_runs(snapshot, docs, sort), key=labels.__getitem__)


def _in_runs(snapshot: Snapshot, docs: Array, sort: str) -> Sequence[int]:
    """Indices with each segment's in order, so that Python's sort only has to merge them."""
    if len(docs) < _MANY:
        return range(len(docs))
    ranks = [
        base + _ranks(s, own, sort).astype(np.int64) for s, base, own in snapshot.by_segment(docs)
    ]
    order: list[int] = joined(ranks).argsort().tolist()
    return order


def _ranks(segment: Segment, docs: Array, sort: str) -> Array:
    return segment.column("name_rank" if sort == "name" else "path_rank").take(docs)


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
        slots = largest(keys, count)
        if len(slots) <= 3 * count:
            return slots
        keys = keys.take(slots)
        is_ahead = keys > keys.min()
        kept, tied = [slots[is_ahead]], slots[~is_ahead]
    for segment, _, own in snapshot.by_segment(docs.take(tied)):
        here, tied = tied[: len(own)], tied[len(own) :]
        if len(own) > count:
            ranks = _ranks(segment, own, sort)
            here = here[ranks <= np.partition(ranks, count - 1)[count - 1]]
        kept.append(here)
    return np.sort(joined(kept))
