"""A file of named arrays, memory-mapped, whose pages are checksummed before their first use.

Layout: the arrays, one checksum per page, a JSON table of contents, and its length. The
manifest holds the checksum of everything after the arrays.
"""

import json
import mmap
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from xxhash import xxh3_64_intdigest

from deskfind.arrays import Array, Numbers, gather
from deskfind.errors import DamagedIndexError
from deskfind.index.deferred import Deferred
from deskfind.index.mapping import MappedFile

PAGE = 1 << 15
_ALIGNMENT = 8

Sections = dict[str, Sequence[Array | Deferred]]
"""Arrays by name, each given as one or more pieces."""


def write_sections(file: BinaryIO, sections: Sections) -> int:
    """Writes the arrays to an empty file, and returns the checksum that opens it."""
    contents = {}
    for name, pieces in sections.items():
        dtype = np.result_type(*{piece.dtype for piece in pieces}).newbyteorder("<")
        contents[name] = (file.tell(), sum(map(len, pieces)), dtype.str)
        for piece in pieces:
            file.write(np.ascontiguousarray(piece, dtype).data)
        file.write(bytes(-file.tell() % _ALIGNMENT))
    size = file.tell()
    file.seek(0)
    sums = [xxh3_64_intdigest(file.read(PAGE)) for _ in range(0, size, PAGE)]
    tail = np.array(sums, "<u8").tobytes() + json.dumps(contents).encode()
    tail += size.to_bytes(8, "little")
    file.seek(size)
    file.write(tail)
    return xxh3_64_intdigest(tail)


class SectionFile:
    """Reads what `write_sections` wrote. No byte is handed out unverified."""

    def __init__(self, name: str, data: mmap.mmap | bytes, checksum: int) -> None:
        self.name = name
        self.data = data
        self._size = int.from_bytes(data[-8:], "little")
        tail = data[min(self._size, len(data)) :]
        if xxh3_64_intdigest(tail) != checksum:
            raise DamagedIndexError(name)
        pages = -(-self._size // PAGE)
        self._sums = np.frombuffer(tail, "<u8", pages)
        self.verified = bytearray(pages)
        """For each page, whether it has been found sound."""
        self._contents: dict[str, tuple[int, int, str]] = json.loads(tail[8 * pages : -8])

    @classmethod
    def open(cls, path: Path, checksum: int) -> "SectionFile":
        """Maps a file."""
        try:
            data = MappedFile.of(path)
        except (FileNotFoundError, ValueError):  # an empty file cannot be mapped
            raise DamagedIndexError(path.name) from None
        return cls(path.name, data, checksum)

    @classmethod
    def in_memory(cls, sections: Sections) -> "SectionFile":
        """The sections as they would be read back from disk."""
        file = BytesIO()
        checksum = write_sections(file, sections)
        return cls("", file.getvalue(), checksum)

    def __contains__(self, name: str) -> bool:
        return name in self._contents

    def __getitem__(self, name: str) -> "Section":
        return Section(self, *self._contents[name])

    def verify(self, start: int = 0, stop: int | None = None) -> None:
        """Raises DamagedIndexError unless a range of bytes is as it was written."""
        page, end = start // PAGE, -(-(self._size if stop is None else stop) // PAGE)
        while (page := self.verified.find(0, page, end)) >= 0:
            content = memoryview(self.data)[page * PAGE : min((page + 1) * PAGE, self._size)]
            if xxh3_64_intdigest(content) != self._sums[page]:
                raise DamagedIndexError(self.name)
            self.verified[page] = True

    def release(self) -> None:
        """Lets the system take back the pages read so far, so a long pass holds few of them."""
        if isinstance(self.data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self.data.madvise(mmap.MADV_DONTNEED)


class Section:
    """One read-only array of a SectionFile."""

    def __init__(self, file: SectionFile, offset: int, count: int, dtype: str) -> None:
        self._file = file
        self._offset = offset
        self._values = np.frombuffer(file.data, dtype, count, offset)
        self._view = self._values.data
        self.dtype = self._values.dtype
        self._width = self._values.itemsize
        self._find_page = file.verified.find

    def __len__(self) -> int:
        return len(self._values)

    def whole(self) -> Array:
        """The entire array."""
        self._verify(0, len(self._values))
        return self._values

    def slice(self, start: int, stop: int) -> Array:
        """One range of the array."""
        self._verify(start, stop)
        return self._values[start:stop]

    def view(self, start: int, stop: int) -> memoryview:
        """One range of the array, as a memoryview."""
        self._verify(start, stop)
        return self._view[start:stop]

    def item(self, index: int) -> Any:
        """One item, as a plain number."""
        if not self._file.verified[(self._offset + index * self._width) // PAGE]:
            self._verify(index, index + 1)
        return self._view[index]

    def take(self, indices: Numbers) -> Array:
        """The items at ascending indices."""
        if len(indices):
            self._verify(int(indices[0]), int(indices[-1]) + 1)
        return self._values.take(indices)

    def gather(self, starts: Array, stops: Array) -> Array:
        """Ascending ranges of the array, end to end."""
        if len(starts):
            self._verify(int(starts[0]), int(stops[-1]))
        return gather(self._values, starts, stops)

    def _verify(self, start: int, stop: int) -> None:
        start, stop = self._offset + start * self._width, self._offset + stop * self._width
        if self._find_page(0, start // PAGE, (stop - 1) // PAGE + 1) >= 0:
            self._file.verify(start, stop)
