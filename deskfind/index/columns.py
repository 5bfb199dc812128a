"""Two ways to store arrays in sections: rows of any length, and narrow numbers with outliers."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from deskfind.arrays import Array, narrowed, offsets
from deskfind.index.sections import SectionFile, Sections


def ragged_sections(name: str, pieces: list[Array], lengths: Array) -> Sections:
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
        return self.values.slice(*self.bounds[index : index + 2].tolist())

    def rows(self, indices: Array | None = None) -> list[bytes]:
        """The given rows of bytes, or all of them."""
        starts, stops = self.bounds[:-1], self.bounds[1:]
        if indices is not None:
            if len(indices) * 100 < len(self):
                return [self.row(index).tobytes() for index in indices.tolist()]
            starts, stops = starts.take(indices), stops.take(indices)
        data = self.values.whole().tobytes()
        return [data[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]


class PatchedWriter:
    """Stores numbers in a narrow type; the few that do not fit go in a list of their own."""

    def __init__(self, name: str, dtype: type[np.uint8] | type[np.uint16]) -> None:
        self._name, self._dtype = name, dtype
        self._count = 0
        self._pieces: list[Array] = [np.empty(0, dtype)]
        self._places = [np.empty(0, np.int64)]
        self._outliers = [np.empty(0, np.uint32)]

    def add(self, values: Array) -> None:
        """Appends non-negative integers."""
        limit = np.iinfo(self._dtype).max
        places = (values >= limit).nonzero()[0]
        narrow = values.astype(self._dtype)
        narrow[places] = limit
        self._pieces.append(narrow)
        self._places.append(places + self._count)
        self._outliers.append(values.take(places).astype(np.uint32))
        self._count += len(values)

    def sections(self) -> Sections:
        """All that was added."""
        name = self._name
        return {name: self._pieces, f"{name}.at": self._places, f"{name}.wide": self._outliers}


class Patched:
    """Reads what a PatchedWriter stored."""

    def __init__(self, file: SectionFile, name: str) -> None:
        self._narrow = file[name]
        self._places = file[f"{name}.at"]
        self._outliers = file[f"{name}.wide"]

    def gather(self, starts: Array, stops: Array) -> Array:
        """Ascending ranges, end to end, in an unsigned type that holds them."""
        values = self._narrow.gather(starts, stops)
        if not len(self._places):
            return values
        patches = (values == (1 << 8 * values.itemsize) - 1).nonzero()[0]
        if not len(patches):
            return values
        bounds = offsets(stops - starts)
        ranges = bounds.searchsorted(patches, "right") - 1
        places = starts.take(ranges) + patches - bounds.take(ranges)
        values = values.astype(np.uint32)
        values[patches] = self._outliers.take(self._places.whole().searchsorted(places))
        return values
