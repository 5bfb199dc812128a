"""Merges segments into one, leaving no trace of their deleted documents."""

from collections.abc import Sequence
from functools import partial
from typing import IO

import numpy as np

from deskfind.arrays import Array
from deskfind.index.catalog import catalog_sections
from deskfind.index.columns import ragged_sections
from deskfind.index.deferred import Deferred
from deskfind.index.list_merge import merge_lists
from deskfind.index.postings import posting_sections
from deskfind.index.record import NUMBER_COLUMNS, RAGGED_COLUMNS
from deskfind.index.sections import Sections
from deskfind.index.segment import Segment

_STRETCH = 16 << 20
"""The most items of a column that are in memory at once."""


def merge_segments(
    sources: Sequence[tuple[Segment, Array]], languages: Sequence[str], spool: IO[bytes]
) -> Sections:
    """The sections of a segment with each source's live documents (a bool mask), in order.

    Some lie in the temporary file `spool`, which must stay open until they are written.
    """
    new_ids, count = [], 0
    for _, live in sources:
        new_ids.append(np.where(live, live.cumsum() + (count - 1), -1).astype(np.int32))
        count += int(live.sum())
    ranges = merge_lists([segment.lists for segment, _ in sources], new_ids, languages)
    sections = posting_sections(ranges, languages, count, spool)

    def live_rows(name: str) -> list[bytes]:
        return [row for s, live in sources for row in s.ragged[name].rows(live.nonzero()[0])]

    sections |= catalog_sections(live_rows("address"), live_rows("name"))
    for name in NUMBER_COLUMNS:
        sections[name] = [segment.column(name)[live] for segment, live in sources]
    for name in RAGGED_COLUMNS:
        sections |= _merged_rows(name, sources)
    return sections


def _merged_rows(name: str, sources: Sequence[tuple[Segment, Array]]) -> Sections:
    """The live rows stay in the sources, and are copied a stretch at a time as they are written."""
    pieces, lengths = [], []
    for segment, live in sources:
        column = segment.ragged[name]
        edges = column.bounds.take(np.diff(live, prepend=False, append=False).nonzero()[0])
        edges = edges.astype(np.int64).reshape(-1, 2)
        for start in range(0, len(column.values), _STRETCH):
            runs = edges.clip(start, start + _STRETCH)
            if len(runs := runs[runs[:, 0] < runs[:, 1]]):
                read = partial(_copied, segment, name, runs)
                pieces.append(Deferred(int(np.diff(runs).sum()), column.values.dtype, read))
        lengths.append(np.diff(column.bounds)[live])
    return ragged_sections(name, pieces, np.concatenate(lengths))


def _copied(segment: Segment, name: str, runs: Array) -> Array:
    """Unlike `Section.gather`, it reads no page between the runs, and never gives a view."""
    values = segment.ragged[name].values
    copy = np.concatenate([values.slice(start, stop) for start, stop in runs.tolist()])
    segment.file.release()
    return copy
