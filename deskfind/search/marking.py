"""Finds the text of what matched: from positions in the index to characters in stored text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deskfind.arrays import NONE, Array, joined, offsets
from deskfind.index.inversion import Field
from deskfind.search.units import Unit
from deskfind.text.splitting import split


class Matches(NamedTuple):
    """Occurrences of a query's units, in order and not overlapping, as in `Spans`."""

    starts: Array
    stops: Array
    words: Array
    """The index of each one's unit."""


def matches_in(units: Sequence[Unit], field: Field, docs: Array) -> Matches:
    """Where the units occur in the ascending documents. Overlapping occurrences become one."""
    wanted = [unit for unit in units if field in unit.fields and field in unit.widest.fields]
    found = [unit.widest.spans(field, docs) for unit in wanted]
    starts, stops = joined([s.starts for s in found]), joined([s.stops for s in found])
    if not len(starts):
        return Matches(NONE, NONE, NONE)
    words = np.array([unit.index for unit in wanted]).repeat([len(s.starts) for s in found])
    if len(found) > 1:
        order = starts.argsort(kind="stable")
        starts, stops, words = starts.take(order), stops.take(order), words.take(order)
    reach = np.maximum.accumulate(stops)
    is_apart = starts[1:] >= reach[:-1]
    if is_apart.all():
        return Matches(starts, stops, words)
    firsts = np.concatenate(([0], is_apart.nonzero()[0] + 1))
    return Matches(starts.take(firsts), np.maximum.reduceat(stops, firsts), words.take(firsts))


class Excerpts:
    """Pieces of text, each starting at a known position, analysed together."""

    def __init__(self, pieces: Sequence[bytes], first_positions: Array) -> None:
        self.text = b"\n".join(pieces)
        self.bounds = offsets(np.fromiter(map(len, pieces), np.int64, len(pieces)) + 1)
        """Where each piece starts in `text`, and one past where the last ends."""
        self._words = split(self.text)
        self._firsts = self._words.starts.searchsorted(self.bounds)
        self._shifts = self._firsts[:-1] - first_positions

    def starts(self, pieces: Array, positions: Array) -> Array:
        """The byte offsets in `text` at which words start, given by piece and position."""
        return self._words.starts.take(self._indices(pieces, positions), mode="clip")

    def stops(self, pieces: Array, positions: Array) -> Array:
        """The byte offsets in `text` at which words end."""
        return self._words.stops.take(self._indices(pieces, positions), mode="clip")

    def _indices(self, pieces: Array, positions: Array) -> Array:
        indices: Array = np.minimum(
            positions + self._shifts.take(pieces), self._firsts[1:].take(pieces) - 1
        )
        return indices


def character_offsets(text: bytes, byte_offsets: Array) -> Array:
    """Byte offsets into UTF-8 as code point offsets."""
    if text.isascii():
        return byte_offsets
    continuations = (np.frombuffer(text, np.uint8) & 0xC0 == 0x80).nonzero()[0]
    result: Array = byte_offsets - continuations.searchsorted(byte_offsets)
    return result
