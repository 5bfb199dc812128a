"""Reads the postings and positions of a set of words from every segment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, distinct, joined, offsets
from deskfind.index.inversion import SPAN_BITS, Field
from deskfind.index.postings import PostingLists
from deskfind.index.snapshot import Snapshot
from deskfind.search.matchers import Matcher
from deskfind.search.occurrences import NO_SPANS, POSITION_BITS, Postings, Spans, summed

_SPAN_MASK = (1 << SPAN_BITS) - 1
_FIELDS = tuple(Field)


class _Slice(NamedTuple):
    """The postings of some terms of one field in one segment, term after term."""

    lists: PostingLists
    base: int
    size: int
    terms: Array
    posting_counts: Array
    docs: Array
    counts: Array


class Terms(Matcher):
    """Any of a set of words."""

    def __init__(self, snapshot: Snapshot, word_ids: Sequence[Array]) -> None:
        """`word_ids` has the words' ids in each segment, ascending."""
        self._snapshot = snapshot
        self._word_ids = word_ids
        self._terms: dict[Field, list[tuple[int, Array]]] = {}
        for index, ids in enumerate(word_ids):
            if len(ids):
                lists = snapshot.segments[index].lists
                terms = lists.terms_of(ids)
                fields = lists.tags.take(terms) >> SPAN_BITS
                present = set(fields.tobytes())
                for field in present:
                    own = terms if len(present) == 1 else terms[fields == field]
                    self._terms.setdefault(_FIELDS[field], []).append((index, own))
        self._slices: dict[Field, list[_Slice]] = {}
        super().__init__(frozenset(self._terms))

    def joined_with(self, word_ids: Sequence[Array]) -> "Terms":
        """The set with more words; this very set if it has them all."""
        ids = [
            distinct(np.concatenate(pair)) for pair in zip(self._word_ids, word_ids, strict=True)
        ]
        is_same = sum(map(len, ids)) == sum(map(len, self._word_ids))
        return self if is_same else Terms(self._snapshot, ids)

    def candidates(self, field: Field) -> Array:
        return self.postings(field).docs

    def spans(self, field: Field, docs: Array) -> Spans:
        starts, widths, is_sorted = [], [], True
        for piece in self._read(field):
            first, end = docs.searchsorted((piece.base, piece.base + piece.size)).tolist()
            if first < end:
                found = _positions(piece, docs[first:end] - piece.base)
                starts.append(found[0])
                widths.append(found[1])
                is_sorted &= len(piece.terms) == 1
        if not starts:
            return NO_SPANS
        if all(width is None for width in widths):
            result = joined(starts)
            if not is_sorted:
                result.sort()
            return Spans(result, result + 1)
        # The span rides in the low bits through the sort; a snapshot has under 2**26 documents.
        keys = [
            s << SPAN_BITS | (1 if w is None else w) for s, w in zip(starts, widths, strict=True)
        ]
        result = np.sort(joined(keys))
        return Spans(result >> SPAN_BITS, (result >> SPAN_BITS) + (result & _SPAN_MASK))

    def _find(self, field: Field) -> Postings:
        pieces, snapshot = self._read(field), self._snapshot
        docs = joined([np.add(piece.docs, piece.base, dtype=np.int64) for piece in pieces])
        found = summed(docs, joined([piece.counts for piece in pieces]), snapshot.count)
        if snapshot.has_deletions and not (live := snapshot.live.take(found.docs)).all():
            return Postings(found.docs[live], found.counts[live])
        return found

    def _read(self, field: Field) -> list[_Slice]:
        if field not in self._slices:
            pieces = []
            for index, terms in self._terms.get(field, ()):
                segment = self._snapshot.segments[index]
                lists = segment.lists
                starts, stops = lists.first_posting.take(terms), lists.first_posting.take(terms + 1)
                docs, counts = lists.docs.gather(starts, stops), lists.counts.gather(starts, stops)
                base = self._snapshot.bases[index]
                pieces.append(
                    _Slice(lists, base, segment.count, terms, stops - starts, docs, counts)
                )
            self._slices[field] = pieces
        return self._slices[field]


def _positions(piece: _Slice, docs: Array) -> tuple[Array, Array | None]:
    """The occurrences in the segment's given documents, and their spans unless all are 1."""
    is_wanted = np.zeros(piece.size, np.bool_)
    is_wanted[docs] = True
    chosen = is_wanted.take(piece.docs).nonzero()[0]
    counts = piece.counts.take(chosen).astype(np.int64)

    # A posting's gaps follow those of the term's earlier postings.
    before, term_starts = offsets(piece.counts), offsets(piece.posting_counts)
    owners = term_starts.searchsorted(chosen, "right") - 1
    shifts = piece.lists.first_position.take(piece.terms).astype(np.int64) - before.take(
        term_starts[:-1]
    )
    firsts = before.take(chosen) + shifts.take(owners)
    running = offsets(piece.lists.gaps.gather(firsts, firsts + counts))

    origins = np.add(piece.docs.take(chosen), piece.base, dtype=np.int64) << POSITION_BITS
    origins -= running.take(offsets(counts)[:-1])
    starts = origins.repeat(counts)
    starts += running[1:]
    spans = piece.lists.tags.take(piece.terms) & _SPAN_MASK
    return starts, spans.take(owners).repeat(counts) if max(spans.tobytes()) > 1 else None
