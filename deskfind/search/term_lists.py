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
        terms = self._term_bounds[1:].searchsorted(chosen, "right")
        counts = self.counts.take(chosen).astype(np.int64)
        firsts, bounds = self._first_gaps(chosen, terms), offsets(counts)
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

    def _first_gaps(self, postings: Array, terms: Array) -> Array:
        """Where in their segments some postings' gaps start: after their term's earlier ones."""
        before = self._gaps_before
        within_term = before.take(postings) - before.take(self._term_bounds.take(terms))
        firsts: Array = self._first_positions.take(terms) + within_term
        return firsts

    @cached_property
    def _gaps_before(self) -> Array:
        """For each posting, modulo 2**32, which no one term of a segment reaches."""
        before = np.zeros(len(self.counts), np.uint32)
        np.add.accumulate(self.counts[:-1], dtype=np.uint32, out=before[1:])
        return before

    @cached_property
    def _term_bounds(self) -> Array:
        """Where each term's postings start, and then where the last end."""
        _, starts, stops = zip(*[segment.ranges for segment in self._segments], strict=True)
        return offsets(np.concatenate(stops) - np.concatenate(starts))

    @cached_property
    def _first_positions(self) -> Array:
        firsts = [s.lists.first_position.take(s.ranges.terms) for s in self._segments]
        return np.concatenate(firsts, dtype=np.int64)

    @cached_property
    def _widths(self) -> Array:
        """How many positions each term covers."""
        return joined([s.lists.tags.take(s.ranges.terms) for s in self._segments]) & _SPAN_MASK
