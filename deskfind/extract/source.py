"""What a format's reader is given, and how it hands back the files inside."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, Protocol, Self

from deskfind.extract.limits import Budget, check_parsed

if TYPE_CHECKING:
    from deskfind.extract.ocr import Ocr

BLOCK = 1 << 22
"""Bytes handled at a time where content is streamed."""


class Readable(Protocol):
    """A stream that need only be read forwards."""

    def read(self, size: int, /) -> bytes: ...


@dataclass(slots=True)
class Source:
    """A file or member to read. The stream is seekable and starts at 0."""

    name: str
    stream: BinaryIO
    size: int
    ocr: "Ocr | None"
    tick: Callable[[], None]
    """To be called during long work, as a sign of life."""
    budget: Budget

    def whole(self) -> bytes:
        """All the bytes, for a format that cannot be streamed."""
        check_parsed(self.size)
        self.stream.seek(0)
        return self.stream.read()


@dataclass(slots=True)
class Member:
    """A file inside another. It can be opened only until its container yields the next."""

    name: str
    open: Callable[[], Readable]
    size: int | None = None
    date: float | None = None
    is_message: bool = False
    """A mail whatever its name, which is shown by its subject."""

    @classmethod
    def of(cls, name: str, data: bytes, *, is_message: bool = False) -> Self:
        """A member whose bytes are already in memory."""
        return cls(name, lambda: io.BytesIO(data), len(data), is_message=is_message)
