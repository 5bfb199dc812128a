"""Keeps the pieces of a large merge on disk until they are written, so its memory stays small."""

import os
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from deskfind.arrays import Array


@dataclass(frozen=True, slots=True)
class Spooled:
    """An array that lies in a file, and is read when NumPy asks for it."""

    file: IO[bytes]
    offset: int
    count: int
    dtype: np.dtype[Any]

    def __len__(self) -> int:
        return self.count

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        self.file.seek(self.offset)
        return np.frombuffer(self.file.read(self.count * self.dtype.itemsize), self.dtype)


def set_aside(values: Array, spool: IO[bytes] | None) -> Array | Spooled:
    """Moves an array to the end of a temporary file, if there is one."""
    if spool is None:
        return values
    offset = spool.seek(0, os.SEEK_END)
    spool.write(np.ascontiguousarray(values).data)
    return Spooled(spool, offset, len(values), values.dtype)
