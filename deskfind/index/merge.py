"""Merges segments into one, leaving no trace of their deleted documents."""

from collections.abc import Sequence
from typing import IO

import numpy as np

from deskfind.arrays import Array
from deskfind.index.catalog import catalog_sections
from deskfind.index.columns import ragged_sections
from deskfind.index.list_merge import merge_lists
from deskfind.index.postings import posting_sections
from deskfind.index.record import NUMBER_COLUMNS, RAGGED_COLUMNS
from deskfind.index.sections import Sections
from deskfind.index.segment import Segment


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
    """The rows are passed on as views of the mapped sources, one for each run of live ones."""
    pieces, lengths = [], []
    for segment, live in sources:
        column = segment.ragged[name]
        edges = column.bounds.take(np.diff(live, prepend=False, append=False).nonzero()[0])
        pieces += [
            column.values.slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()
        ]
        lengths.append(np.diff(column.bounds)[live])
        segment.file.release()
    return ragged_sections(name, pieces, np.concatenate(lengths))
