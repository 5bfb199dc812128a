"""7z archives."""

import tempfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import PureWindowsPath
from typing import IO

import py7zr
from py7zr.exceptions import PasswordRequired, UnsupportedCompressionMethodError
from py7zr.io import Py7zIO, WriterFactory

from deskfind.extract.document import State
from deskfind.extract.draft import Draft
from deskfind.extract.limits import ReadError, needs_password, unknown_compression
from deskfind.extract.source import Member, Source


class _Stretch(Py7zIO):
    """One member's bytes within the temporary file that all members share."""

    def __init__(self, file: IO[bytes], source: Source) -> None:
        self._file = file
        self._tick = source.tick
        self._start = self._position = self._end = file.tell()

    def write(self, s: bytes | bytearray) -> int:
        self._tick()
        self._end += len(s)
        return self._file.write(s)

    def read(self, size: int | None = None) -> bytes:
        left = self._end - self._position
        self._file.seek(self._position)
        data = self._file.read(left if size is None else min(size, left))
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = self._start + offset
        return offset

    def flush(self) -> None:
        self._file.flush()

    def size(self) -> int:
        return self._end - self._start


class _Unpacker(WriterFactory):
    """Unpacks on first use and in one pass, because members are compressed together."""

    def __init__(
        self, archive: py7zr.SevenZipFile, names: list[str], file: IO[bytes], source: Source
    ) -> None:
        self._archive = archive
        self._names = names
        self._file = file
        self._source = source
        self._stretches: list[_Stretch] | None = None
        self.error: Exception | None = None

    def create(self, filename: str) -> Py7zIO:
        stretch = _Stretch(self._file, self._source)
        if self._stretches is not None:
            self._stretches.append(stretch)
        return stretch

    def open(self, position: int, size: int) -> _Stretch:
        """The member at this position in `names`."""
        if self._stretches is None:
            self._stretches = []
            try:
                self._archive.extract(targets=self._names, factory=self)
            except Exception as error:
                self.error = _explained(error)
                del self._stretches[-1:]  # those before the fault are sound
        if position >= len(self._stretches) or self._stretches[position].size() != size:
            raise self.error or EOFError()
        return self._stretches[position]


def read_7z(source: Source, draft: Draft) -> Iterator[Member]:
    """Yields the files of a 7z archive."""
    try:
        archive = py7zr.SevenZipFile(source.stream)
    except Exception as error:
        raise _explained(error) from error
    with archive, tempfile.TemporaryFile() as file:
        entries = [entry for entry in archive.list() if not entry.is_directory]
        source.budget.check(sum(entry.uncompressed for entry in entries))
        wanted = [entry for entry in entries if entry.uncompressed and _is_inside(entry.filename)]
        positions = {id(entry): position for position, entry in enumerate(wanted)}
        unpacker = _Unpacker(archive, [entry.filename for entry in wanted], file, source)
        for entry in entries:
            size = entry.uncompressed
            date = entry.creationtime.timestamp() if entry.creationtime else None
            if not size:
                yield Member(entry.filename, BytesIO, 0, date)
            elif id(entry) not in positions:
                yield Member(entry.filename, _refuse, size, date)
            elif not entry.is_symlink:
                opener = partial(unpacker.open, positions[id(entry)], size)
                yield Member(entry.filename, opener, size, date)
        if unpacker.error:
            raise unpacker.error


def _is_inside(name: str) -> bool:
    """The library refuses a whole archive if asked for one member that points outside it."""
    path = PureWindowsPath(name)
    return not path.anchor and ".." not in path.parts


def _refuse() -> BytesIO:
    raise ReadError(State.DAMAGED, "Its name points outside the archive.")


def _explained(error: Exception) -> Exception:
    if isinstance(error, PasswordRequired):
        return needs_password()
    if isinstance(error, UnsupportedCompressionMethodError):
        return unknown_compression()
    return error
