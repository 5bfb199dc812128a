"""Decides which index files to merge: seldom during a backlog, thoroughly once it is gone."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from deskfind.index.manifest import Entry
from deskfind.index.snapshot import Snapshot

ERASE_AFTER = 3600
"""Seconds after which a deleted document is erased from disk, whatever that costs."""
LARGEST_SEGMENT = 1000 << 20
"""Each segment adds to the time of every search. This bounds the time of erasing one document."""
_LARGEST_BUSY_MERGE = 220 << 20
"""The readers and the backlog need their share of the memory."""
_BUSY_WIDTH = 12
_SETTLED_RATIO = 3
_TOLERATED_WASTE = 0.2
_SMALL = 1 << 20
_BYTES_PER_NAME = 400.0


class Sized(NamedTuple):
    """A file, and how many of its bytes are still in use."""

    live_size: float
    entry: Entry


def sized_segments(snapshot: Snapshot) -> list[Sized]:
    """The segments, smallest first."""
    sized = []
    for entry, segment, base in zip(
        snapshot.manifest.segments, snapshot.segments, snapshot.bases, strict=False
    ):
        share = 1.0
        if entry.deleted:
            weights = segment.column("text_size") + _BYTES_PER_NAME
            share = weights[snapshot.live[base : base + segment.count]].sum() / weights.sum()
        sized.append(Sized(share * entry.size, entry))
    return sorted(sized)


def busy(sized: list[Sized]) -> list[Entry]:
    """A dozen files of about one size, if there are any; enough to keep searches quick."""
    for start in range(len(sized) - _BUSY_WIDTH + 1):
        group = sized[start : start + _BUSY_WIDTH]
        alike = group[-1].live_size <= 6 * max(group[0].live_size, _SMALL / 8)
        if alike and sum(item.live_size for item in group) <= _LARGEST_BUSY_MERGE:
            return [item.entry for item in group]
    return []


def settling(sized: list[Sized]) -> list[Entry]:
    """The next merge on the way to a few files, each far larger than all smaller ones.

    A file is rewritten alone when it wastes space, or holds deleted documents and is either
    small or due for erasure.
    """
    chosen, total = 0, 0.0
    for index, item in enumerate(sized):
        if total + item.live_size > LARGEST_SEGMENT:
            break
        if index and item.live_size <= max(_SETTLED_RATIO * total, _SMALL):
            chosen = index + 1
        total += item.live_size
    if chosen:
        return [item.entry for item in sized[:chosen]]
    for live_size, entry in sized:
        is_wasteful = live_size < (1 - _TOLERATED_WASTE) * entry.size
        if is_wasteful or is_overdue(entry) or (entry.deleted_since and entry.size <= _SMALL):
            return [entry]
    return []


def lacking_stems(snapshot: Snapshot, languages: Sequence[str]) -> list[Entry]:
    """A segment that was written for other languages or by another stemmer, if there is one."""
    pairs = zip(snapshot.manifest.segments, snapshot.segments, strict=True)
    return [entry for entry, s in pairs if not all(map(s.lists.has_stems, languages))][:1]


def is_overdue(entry: Entry) -> bool:
    """Whether the file holds something that was deleted long enough ago to be erased now."""
    return 0 < entry.deleted_since <= time.time() - ERASE_AFTER
