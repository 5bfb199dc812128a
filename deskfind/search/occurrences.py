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

    def take(self, places: Array) -> "Postings":
        """Those at ascending indices."""
        if len(places) == len(self.docs):
            return self
        return Postings(self.docs.take(places), self.counts.take(places))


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
