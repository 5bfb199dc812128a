"""Takes bytes out of containers within the file's budget, never under a name of their own."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from deskfind.extract.source import BLOCK, Readable, Source

_IN_MEMORY = 4 * BLOCK


class Unpacked:
    """A forward-only stream whose bytes count against the budget."""

    def __init__(self, stream: Readable, source: Source) -> None:
        self._stream = stream
        self._source = source
        self._ahead = b""

    def peek(self, size: int) -> bytes:
        """The first bytes, which `read` then gives again."""
        self._ahead = self.read(size)
        return self._ahead

    def read(self, size: int, /) -> bytes:
        ahead, self._ahead = self._ahead[:size], self._ahead[size:]
        if len(ahead) == size:
            return ahead
        data = self._stream.read(size - len(ahead))
        self._source.budget.spend(len(data))
        self._source.tick()
        return ahead + data


@contextmanager
def spool(stream: Readable) -> Iterator[tuple[BinaryIO, int]]:
    """A seekable copy and its size: in memory if small, else in a nameless temporary file."""
    block = stream.read(_IN_MEMORY)
    if len(block) < _IN_MEMORY:
        yield io.BytesIO(block), len(block)
        return
    import tempfile

    with tempfile.TemporaryFile() as copy:
        while block:
            copy.write(block)
            block = stream.read(BLOCK)
        size = copy.tell()
        copy.seek(0)
        # Windows wraps the file in an object that not every library accepts.
        yield getattr(copy, "file", copy), size
