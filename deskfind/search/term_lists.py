"""Reads the postings and positions of some terms of one field, from all segments at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, joined, offsets, spread
from deskfind.index.inversion import SPAN_BITS
from deskfind.index.postings import PostingLists, TermRanges
from deskfind.search.doc_sets import places_of, shared_places
from deskfind.search.occurrences import NO_SPANS, POSITION_BITS, Spans

_SPAN_MASK = (1 << SPAN_BITS) - 1


class SegmentTerms(NamedTuple):
    """Some terms of one segment."""

    lists: PostingLists
    base: int
    """The number of the segment's first document."""
    ranges: TermRanges


def numbered(pieces: Sequence[Array], bounds: Sequence[int], bases: Sequence[int]) -> Array:
    """Documents end to end, by their numbers in the snapshot (int64).

    Those between two bounds are of one segment, which has that base.
    """
    docs = np.concatenate(pieces, dtype=np.int64)
    for start, stop, base in zip(bounds, bounds[1:], bases, strict=False):
        if base:
            own = docs[start:stop]
            own += base
    return docs


class TermLists:
    """The postings lie term after term and segment after segment, deleted documents too."""

    def __init__(self, segments: Sequence[SegmentTerms]) -> None:
        self._segments = segments
        self._bounds, self._is_ascending = [0], True
        docs, counts = [], []
        for lists, _, ranges in segments:
            own_docs, own_counts = lists.postings(ranges)
            docs += own_docs
            counts += own_counts
            self._bounds.append(self._bounds[-1] + sum(map(len, own_docs)))
            self._is_ascending &= len(ranges.terms) == 1
        self.docs = numbered(docs, self._bounds, [segment.base for segment in segments])
        self.counts = joined(counts)

    def spans(self, docs: Array) -> Spans:
        """The occurrences in some ascending documents."""
        chosen = (shared_places if self._is_ascending else places_of)(self.docs, docs)
        if not len(chosen):
            return NO_SPANS
        term_ends, gaps_before, shifts = self._gap_layout
        terms = term_ends.searchsorted(chosen, "right")
        counts = self.counts.take(chosen).astype(np.int64)
        firsts, bounds = gaps_before.take(chosen) + shifts.take(terms), offsets(counts)
        gaps = spread(firsts, firsts + counts)
        cuts = pairwise(bounds.take(chosen.searchsorted(self._bounds)).tolist())
        pieces = zip(self._segments, cuts, strict=True)
        running = offsets(joined([s.lists.gaps.take(gaps[a:b]) for s, (a, b) in pieces if a < b]))
        origins = (self.docs.take(chosen) << POSITION_BITS) - running.take(bounds[:-1])
        starts = origins.repeat(counts)
        starts += running[1:]
        if max(self._widths.tobytes()) == 1:
            if not self._is_ascending:
                starts.sort(kind="stable")  # This kind merges runs that are in order already.
            return Spans(starts, starts + 1)
        # The width rides in the low bits through the sort; a snapshot has under 2**26 documents.
        keys = starts << SPAN_BITS | self._widths.take(terms).repeat(counts)
        keys.sort(kind="stable")
        return Spans(keys >> SPAN_BITS, (keys >> SPAN_BITS) + (keys & _SPAN_MASK))

    @cached_property
    def _widths(self) -> Array:
        """How many positions each term covers."""
        return joined([s.lists.tags.take(s.ranges.terms) for s in self._segments]) & _SPAN_MASK

    @cached_property
    def _gap_layout(self) -> tuple[Array, Array, Array]:
        """Where each term's postings end, how many gaps precede each posting here, and for each
        term how much further on its gaps lie in its segment."""
        _, starts, stops = zip(*[segment.ranges for segment in self._segments], strict=True)
        term_bounds = offsets(np.concatenate(stops) - np.concatenate(starts))
        gaps_before = offsets(self.counts)
        stored = joined([s.lists.first_position.take(s.ranges.terms) for s in self._segments])
        return term_bounds[1:], gaps_before, stored - gaps_before.take(term_bounds[:-1])
