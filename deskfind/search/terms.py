"""Reads the postings and positions of a set of words from every segment."""

from collections.abc import Sequence

import numpy as np

from deskfind.arrays import NONE, Array, distinct, joined, offsets
from deskfind.index.inversion import SPAN_BITS, Field
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot
from deskfind.search.matchers import Matcher
from deskfind.search.occurrences import NO_SPANS, POSITION_BITS, Postings, Spans, summed

_SPAN_MASK = (1 << SPAN_BITS) - 1
_FIELDS = tuple(Field)


class _Slice:
    """The postings of some terms of one field in one segment, term after term."""

    def __init__(self, segment: Segment, base: int, terms: Array) -> None:
        self.base, self.end = base, base + segment.count
        self.terms = terms
        self._lists = lists = segment.lists
        starts, stops = lists.first_posting.take(terms), lists.first_posting.take(terms + 1)
        self._posting_counts = stops - starts
        self.docs = lists.docs.gather(starts, stops)
        self.counts = lists.counts.gather(starts, stops)
        self._first_gaps: Array | None = None

    def positions(self, docs: Array) -> tuple[Array, Array | None]:
        """The occurrences in some documents of the segment, and their spans unless all are 1."""
        is_wanted = np.zeros(self.end - self.base, np.bool_)
        is_wanted[docs - self.base] = True
        chosen = is_wanted.take(self.docs).nonzero()[0]
        if not len(chosen):
            return NONE, None
        counts, firsts = self.counts.take(chosen).astype(np.int64), self._gap_starts().take(chosen)
        running = offsets(self._lists.gaps.gather(firsts, firsts + counts))
        origins = (self.docs.take(chosen) + np.int64(self.base)) << POSITION_BITS
        origins -= running.take(np.add.accumulate(counts) - counts)
        starts = origins.repeat(counts)
        starts += running[1:]
        spans = self._lists.tags.take(self.terms) & _SPAN_MASK
        if max(spans.tobytes()) == 1:
            return starts, None
        return starts, spans.repeat(self._posting_counts).take(chosen).repeat(counts)

    def _gap_starts(self) -> Array:
        """Where each posting's gaps start: after those of its term's earlier postings."""
        if self._first_gaps is None:
            first_position = self._lists.first_position
            starts, stops = first_position.take(self.terms), first_position.take(self.terms + 1)
            steps = np.empty(len(self.counts), np.int64)
            steps[0], steps[1:] = starts[0], self.counts[:-1]
            steps[np.add.accumulate(self._posting_counts[:-1], dtype=np.int64)] += (
                starts[1:] - stops[:-1]
            )
            self._first_gaps = np.add.accumulate(steps, out=steps)
        return self._first_gaps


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
            first, end = docs.searchsorted((piece.base, piece.end)).tolist()
            if first < end:
                found = piece.positions(docs[first:end])
                starts.append(found[0])
                widths.append(found[1])
                is_sorted &= len(piece.terms) == 1
        if not starts:
            return NO_SPANS
        if all(width is None for width in widths):
            result = joined(starts)
            if not is_sorted:
                result.sort(kind="stable")
            return Spans(result, result + 1)
        # The span rides in the low bits through the sort; a snapshot has under 2**26 documents.
        keys = [
            s << SPAN_BITS | (1 if w is None else w) for s, w in zip(starts, widths, strict=True)
        ]
        result = np.sort(joined(keys), kind="stable")
        return Spans(result >> SPAN_BITS, (result >> SPAN_BITS) + (result & _SPAN_MASK))

    def _find(self, field: Field) -> Postings:
        pieces, snapshot = self._read(field), self._snapshot
        docs = joined([piece.docs + np.uint32(piece.base) for piece in pieces])
        found = summed(docs, joined([piece.counts for piece in pieces]), snapshot.count)
        if snapshot.has_deletions and not (live := snapshot.live.take(found.docs)).all():
            return Postings(found.docs[live], found.counts[live])
        return found

    def _read(self, field: Field) -> list[_Slice]:
        if field not in self._slices:
            segments, bases = self._snapshot.segments, self._snapshot.bases
            own = self._terms.get(field, ())
            self._slices[field] = [_Slice(segments[at], bases[at], terms) for at, terms in own]
        return self._slices[field]
