"""Reads the postings and positions of some terms of one field, from all segments at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, joined, offsets, spread
from deskfind.index.inversion import SPAN_BITS
from deskfind.index.postings import PostingLists
from deskfind.search.doc_sets import places_of, shared_places
from deskfind.search.occurrences import NO_SPANS, POSITION_BITS, Spans

_SPAN_MASK = (1 << SPAN_BITS) - 1


class SegmentTerms(NamedTuple):
    """Ascending terms of one segment."""

    lists: PostingLists
    base: int
    """The number of the segment's first document."""
    terms: Array


def numbered(pieces: Sequence[Array], bases: Sequence[int]) -> Array:
    """Documents of several segments, end to end, by their numbers in the snapshot (int64)."""
    docs, start = np.concatenate(pieces, dtype=np.int64), 0
    for piece, base in zip(pieces, bases, strict=True):
        if base:
            docs[start : start + len(piece)] += base
        start += len(piece)
    return docs


class TermLists:
    """The postings lie term after term and segment after segment, deleted documents too."""

    def __init__(self, pieces: Sequence[SegmentTerms]) -> None:
        self._pieces = pieces
        docs, counts, self._sizes = zip(*[p.lists.postings(p.terms) for p in pieces], strict=True)
        self._segment_ends = list(accumulate(map(len, docs)))
        self._is_ascending = all(len(piece.terms) == 1 for piece in pieces)
        self.docs = numbered(docs, [piece.base for piece in pieces])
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
        cuts = pairwise([0, *bounds.take(chosen.searchsorted(self._segment_ends)).tolist()])
        running = offsets(
            joined(
                [
                    piece.lists.gaps.take(gaps[start:stop])
                    for piece, (start, stop) in zip(self._pieces, cuts, strict=True)
                    if start < stop
                ]
            )
        )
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
        return joined([piece.lists.tags.take(piece.terms) for piece in self._pieces]) & _SPAN_MASK

    @cached_property
    def _gap_layout(self) -> tuple[Array, Array, Array]:
        """Where each term's postings end, how many gaps precede each posting here, and for each
        term how much further on its gaps lie in its segment."""
        term_bounds, gaps_before = offsets(joined(self._sizes)), offsets(self.counts)
        stored = joined([piece.lists.first_position.take(piece.terms) for piece in self._pieces])
        return term_bounds[1:], gaps_before, stored - gaps_before.take(term_bounds[:-1])
