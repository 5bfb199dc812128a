"""Keeps the pieces of a large merge on disk until they are written, so its memory stays small."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from deskfind.arrays import Array


@dataclass(frozen=True, slots=True)
class Deferred:
    """An array that is read only when NumPy asks for it."""

    count: int
    dtype: np.dtype[Any]
    read: Callable[[], Array]

    def __len__(self) -> int:
        return self.count

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.read()


def set_aside(values: Array, spool: IO[bytes] | None) -> Array | Deferred:
    """Moves an array to the end of a temporary file, if there is one."""
    if spool is None:
        return values
    offset, size, dtype = spool.seek(0, os.SEEK_END), values.nbytes, values.dtype
    spool.write(np.ascontiguousarray(values).data)

    def read() -> Array:
        spool.seek(offset)
        return np.frombuffer(spool.read(size), dtype)

    return Deferred(len(values), dtype, read)
