"""Where words occur: by document, or by position."""

from typing import NamedTuple

import numpy as np

from deskfind.arrays import NONE, Array, joined, run_lengths, run_starts

POSITION_BITS = 32
POSITION_MASK = (1 << POSITION_BITS) - 1


class Postings(NamedTuple):
    """Live documents and how often something occurs in each."""

    docs: Array
    """int64, ascending, distinct."""
    counts: Array


class Spans(NamedTuple):
    """Occurrences as `doc << POSITION_BITS | position` (int64), ordered by start."""

    starts: Array
    stops: Array

    def take(self, chosen: Array) -> "Spans":
        """Those given by a mask or by ascending indices."""
        return Spans(self.starts[chosen], self.stops[chosen])

    def postings(self) -> Postings:
        """Counts the occurrences in each document; several that start together are one."""
        docs = self.starts.take(run_starts(self.starts)) >> POSITION_BITS
        firsts = run_starts(docs)
        return Postings(docs.take(firsts), run_lengths(firsts, len(docs)))


NO_POSTINGS = Postings(NONE, NONE)
NO_SPANS = Spans(NONE, NONE)


def united(pieces: list[Spans]) -> Spans:
    """All the spans in order, each once."""
    pieces = [piece for piece in pieces if len(piece.starts)]
    if len(pieces) == 1:
        return pieces[0]
    starts, stops = joined([p.starts for p in pieces]), joined([p.stops for p in pieces])
    order = starts.argsort(kind="stable")
    starts, stops = starts.take(order), stops.take(order)
    repeats = (starts[1:] == starts[:-1]) & (stops[1:] == stops[:-1])
    if repeats.any():
        return Spans(starts, stops).take(np.concatenate(([True], ~repeats)))
    return Spans(starts, stops)


def summed(docs: Array, counts: Array, doc_count: int) -> Postings:
    """Postings from documents in any order (uint32), adding up the counts of those that repeat."""
    if (docs[1:] > docs[:-1]).all():
        return Postings(docs.astype(np.int64), counts)
    if len(docs) * 2 > doc_count:
        totals = np.bincount(docs, counts)
        docs = (totals > 0).nonzero()[0]
        return Postings(docs, totals.take(docs).astype(np.uint32))
    # The count rides in the low bits through the sort, which is twice as fast if 32 bits will do.
    bits = 8 * counts.itemsize
    keys: Array = docs.astype(np.uint32 if doc_count << bits <= 1 << 32 else np.uint64)
    keys <<= bits
    keys |= counts
    keys.sort()
    counts = keys.astype(counts.dtype)
    keys >>= bits
    firsts, repeats = run_starts(keys), (keys[1:] == keys[:-1]).nonzero()[0]
    totals = counts.take(firsts).astype(np.uint32)
    np.add.at(totals, repeats - np.arange(len(repeats)), counts[1:].take(repeats).astype(np.uint32))
    return Postings(keys.take(firsts).astype(np.int64), totals)
