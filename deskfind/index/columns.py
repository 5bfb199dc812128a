"""Two ways to store arrays in sections: rows of any length, and numbers that are mostly small."""

from collections.abc import Sequence
from functools import cached_property
from typing import IO

import numpy as np

from deskfind.arrays import Array, narrowed, offsets, spread
from deskfind.index.compression import compress, decompress
from deskfind.index.deferred import Deferred, set_aside
from deskfind.index.sections import SectionFile, Sections

_BLOCK_BITS = 11
_BLOCK = 1 << _BLOCK_BITS
_ZEROS = bytes(_BLOCK)
_WIDTHS = (1, 1, 2, 4)


def ragged_sections(name: str, pieces: Sequence[Array | Deferred], lengths: Array) -> Sections:
    """Sections for rows that lie end to end in `pieces` and have the given lengths."""
    return {name: pieces or [np.empty(0, np.uint8)], f"{name}.at": [narrowed(offsets(lengths))]}


def bytes_sections(name: str, rows: Sequence[bytes]) -> Sections:
    """Sections for rows of bytes."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    return ragged_sections(name, [np.frombuffer(b"".join(rows), np.uint8)], lengths)


class Ragged:
    """Rows of any length."""

    def __init__(self, file: SectionFile, name: str) -> None:
        self.values = file[name]
        self._bounds = file[f"{name}.at"]

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @cached_property
    def bounds(self) -> Array:
        """Where each row starts, then where the last ends."""
        return self._bounds.whole()

    def row(self, index: int) -> Array:
        """One row."""
        return self.values.slice(self.edges[index], self.edges[index + 1])

    def views(self, indices: Sequence[int]) -> list[memoryview]:
        """Some rows, without a copy."""
        edges, view = self.edges, self.values.view
        return [view(edges[index], edges[index + 1]) for index in indices]

    def rows(self, indices: Array | None = None) -> list[bytes]:
        """The given rows of bytes, or all of them."""
        if indices is not None and len(indices) * 20 < len(self):
            return list(map(bytes, self.views(indices.tolist())))
        starts, stops = self.bounds[:-1], self.bounds[1:]
        if indices is not None:
            starts, stops = starts.take(indices), stops.take(indices)
        data = self.values.whole().tobytes()
        return [data[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]

    def view(self, index: int) -> memoryview:
        """One row, whose items read as plain numbers several times as fast as an array's."""
        return self.values.view(self.edges[index], self.edges[index + 1])

    @cached_property
    def edges(self) -> memoryview:
        """`bounds`, for reading one at a time."""
        return self.bounds.data


class PackedWriter:
    """Stores numbers that are mostly small: a plain low byte each, and the rest compressed."""

    def __init__(self, name: str, spool: IO[bytes] | None = None) -> None:
        self._name, self._spool = name, spool
        self._lows: list[Array | Deferred] = [np.empty(0, np.uint8)]
        self._blocks: list[bytes] = []
        self._rest: Array = np.empty(0, np.uint32)

    def add(self, values: Array) -> None:
        """Appends non-negative integers below 2**32."""
        self._lows.append(set_aside(values.astype(np.uint8), self._spool))
        highs = np.concatenate((self._rest, values), dtype=np.uint32, casting="unsafe")
        full = len(highs) - len(highs) % _BLOCK
        self._rest = highs[full:].copy()
        highs >>= 8
        self._add_blocks(highs[:full].reshape(-1, _BLOCK))

    def sections(self) -> Sections:
        """All that was added. Nothing may be added afterwards."""
        self._add_blocks(
            np.pad(self._rest >> 8, (0, -len(self._rest) % _BLOCK)).reshape(-1, _BLOCK)
        )
        return {self._name: self._lows, **bytes_sections(f"{self._name}.high", self._blocks)}

    def _add_blocks(self, blocks: Array) -> None:
        for block, largest in zip(blocks, blocks.max(axis=1).tolist(), strict=True):
            width = _WIDTHS[(largest.bit_length() + 7) >> 3]
            self._blocks.append(compress(block.astype(f"<u{width}").data) if largest else b"")


class Packed:
    """Reads what a PackedWriter stored, each time in an unsigned type that holds the numbers."""

    def __init__(self, file: SectionFile, name: str) -> None:
        self._lows = file[name]
        self._highs = Ragged(file, f"{name}.high")

    def slice(self, start: int, stop: int) -> Array:
        """One range."""
        lows = self._lows.slice(start, stop)
        if not self._has_highs(start, stop):
            return lows
        highs = self._unpacked(range(start >> _BLOCK_BITS, -(-stop >> _BLOCK_BITS)))
        return _put_together(highs[start % _BLOCK :][: len(lows)], lows)

    def gather(self, starts: Array, stops: Array) -> Array:
        """Ascending ranges, end to end."""
        if len(starts) and self._has_highs(int(starts[0]), int(stops[-1])):
            return self.take(spread(starts, stops))
        return self._lows.gather(starts, stops)

    def take(self, indices: Array) -> Array:
        """The numbers at ascending indices (int64), of which there are some."""
        lows, start, stop = self._lows.take(indices), int(indices[0]), int(indices[-1]) + 1
        if not self._has_highs(start, stop):
            return lows
        edges = np.arange(start & -_BLOCK, stop + _BLOCK, _BLOCK)
        cuts = indices.searchsorted(edges)
        sizes = cuts[1:] - cuts[:-1]
        touched = sizes.nonzero()[0]
        highs = self._unpacked((touched + (start >> _BLOCK_BITS)).tolist())
        shifts = edges.take(touched) - np.arange(0, len(highs), _BLOCK)
        skips_none = len(touched) == len(sizes)
        places = indices - (shifts[0] if skips_none else shifts.repeat(sizes.take(touched)))
        return _put_together(highs.take(places), lows)

    def _has_highs(self, start: int, stop: int) -> bool:
        edges = self._highs.edges
        return edges[start >> _BLOCK_BITS] != edges[(stop + _BLOCK - 1) >> _BLOCK_BITS]

    def _unpacked(self, blocks: Sequence[int]) -> Array:
        rows = [decompress(row) if len(row) else _ZEROS for row in self._highs.views(blocks)]
        if sum(map(len, rows)) == _BLOCK * len(rows):
            return np.frombuffer(b"".join(rows), np.uint8)
        return np.concatenate([np.frombuffer(row, f"<u{len(row) >> _BLOCK_BITS}") for row in rows])


def _put_together(highs: Array, lows: Array) -> Array:
    values: Array = highs.astype(np.uint16 if highs.itemsize == 1 else np.uint32)
    values <<= 8
    values |= lows
    return values
