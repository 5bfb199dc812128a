"""Decides which segments to merge: seldom during a backlog, thoroughly once it is gone."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from deskfind.index.manifest import Entry
from deskfind.index.snapshot import Snapshot

ERASE_AFTER = 3600
"""Seconds after which a deleted document is erased from disk, whatever that costs."""
LARGEST_SEGMENT = 400 << 20
"""Bounds the memory of a merge, and the time of erasing one document."""
_BUSY_WIDTH = 12
_SETTLED_RATIO = 3
_TOLERATED_WASTE = 0.2
_SMALL = 1 << 20


class _Sized(NamedTuple):
    live_size: float
    entry: Entry


def busy_merge(snapshot: Snapshot, unavailable: Collection[str]) -> list[Entry]:
    """A dozen segments of about one size, if there are any; enough to keep searches quick."""
    sized = _by_size(snapshot, unavailable)
    for start in range(len(sized) - _BUSY_WIDTH + 1):
        group = sized[start : start + _BUSY_WIDTH]
        alike = group[-1].live_size <= 6 * max(group[0].live_size, _SMALL / 8)
        if alike and sum(item.live_size for item in group) <= LARGEST_SEGMENT:
            return [item.entry for item in group]
    return []


def settling_merge(snapshot: Snapshot, languages: Sequence[str]) -> list[Entry]:
    """The next merge on the way to a few segments, each far larger than all smaller ones.

    A segment is rewritten alone when it wastes space, lacks a language, or holds deleted
    documents that are due for erasure.
    """
    sized = _by_size(snapshot, ())
    chosen, total = 0, 0.0
    for index, item in enumerate(sized):
        if total + item.live_size > LARGEST_SEGMENT:
            break
        if index and item.live_size <= max(_SETTLED_RATIO * total, _SMALL):
            chosen = index + 1
        total += item.live_size
    if chosen:
        return [item.entry for item in sized[:chosen]]

    lists = {segment.name: segment.lists for segment in snapshot.segments}
    for live_size, entry in sized:
        is_due = entry.size <= _SMALL or time.time() >= entry.deleted_since + ERASE_AFTER
        is_wasteful = live_size < (1 - _TOLERATED_WASTE) * entry.size
        lacks_stems = not all(map(lists[entry.name].has_stems, languages))
        if (entry.deleted and is_due) or is_wasteful or lacks_stems:
            return [entry]
    return []


def next_erasure(snapshot: Snapshot) -> float | None:
    """When the oldest deletion is due for erasure, in Unix seconds."""
    times = [entry.deleted_since for entry in snapshot.manifest.segments if entry.deleted]
    return min(times) + ERASE_AFTER if times else None


def _by_size(snapshot: Snapshot, unavailable: Collection[str]) -> list[_Sized]:
    sized = []
    for entry, segment, base in zip(
        snapshot.manifest.segments, snapshot.segments, snapshot.bases, strict=False
    ):
        if entry.name in unavailable:
            continue
        share = 1.0
        if entry.deleted:
            weights = segment.column("length.body") + 64.0
            share = weights[snapshot.live[base : base + segment.count]].sum() / weights.sum()
        sized.append(_Sized(share * entry.size, entry))
    return sorted(sized)
