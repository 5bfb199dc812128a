"""Turns one file into records, parsing it only if the index has never seen its content."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from xxhash import xxh3_64

from deskfind.extract.document import Document, State
from deskfind.extract.kinds import Kind, kind_of
from deskfind.extract.limits import ReadError
from deskfind.extract.ocr import Ocr
from deskfind.extract.reader import is_readable, read
from deskfind.index.record import Record, Source
from deskfind.indexer.listing import Found, describe, is_placeholder
from deskfind.indexer.recalling import Memory, Parsed, reader_key
from deskfind.storage import durable

_HEAD = 8192
_IN_MEMORY = 32 << 20
_AHEAD = 64
_FETCHED = 128 << 10
"""Past this much of a file, the system reads ahead by itself."""
_IN_THE_CLOUD = "Its content is in the cloud, not on this disk."
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, f"O_{n}", 0) for n in ("BINARY", "NONBLOCK", "NOFOLLOW")
)


def unread(file: Found, state: State, reason: str = "", *, pictures: bool = False) -> Record:
    """The record of a file that is known by its name alone."""
    kind = kind_of(file[0].rpartition(os.sep)[2])
    document = Document(kind, state, reason, pictures=pictures and kind is Kind.PICTURE)
    return Record(Source(*file), document)


def unstamped(file: Found) -> Found:
    """The file with a stamp that matches nothing, so that the next scan reads it again."""
    return file[0], file[1], 0, file[3], file[4]


def given_up(record: Record, state: State, reason: str) -> Record:
    """The record with its text as it is, but no longer waiting for OCR."""
    document = record.document
    if not (document.scans or document.pictures):
        return record
    document = replace(document, state=state, reason=reason, scans=False, pictures=False)
    return replace(record, document=document)


def fetched_ahead(files: Sequence[Found]) -> Iterator[Found]:
    """Yields the files, having asked the system for the next few, so the disk works meanwhile."""
    for index, file in enumerate(files):
        if index % _AHEAD == 0 and sys.platform == "linux":
            for coming in files[index + _AHEAD if index else 1 : index + 2 * _AHEAD]:
                with suppress(OSError):
                    descriptor = os.open(coming[0], _OPEN_FLAGS)
                    try:
                        os.posix_fadvise(descriptor, 0, _FETCHED, os.POSIX_FADV_WILLNEED)
                    finally:
                        os.close(descriptor)
        yield file


class PatientOcr(Ocr):
    """Notes a failure and lets the reader go on, so that the later pages keep their own text."""

    failure: ReadError | None = None

    def text(self, image: bytes) -> str:
        try:
            return "" if self.failure else super().text(image)
        except ReadError as error:
            self.failure = error
            return ""


class FileReader:
    """Reads files for one job."""

    def __init__(
        self, memory: Memory | None, ocr: PatientOcr | None, tick: Callable[[], None]
    ) -> None:
        self._memory, self._ocr, self._tick = memory, ocr, tick

    def records(self, file: Found) -> Iterator[Record]:
        """The file's members and then the file; nothing if it is no longer a regular file."""
        path, members, is_open = file[0], 0, False
        try:
            status = os.lstat(path)
            if not stat.S_ISREG(status.st_mode):
                return
            file = describe(path, file[1], status)
            if is_placeholder(status):
                yield unread(file, State.NAME_ONLY, _IN_THE_CLOUD)
                return
            file = unstamped(file) if _may_change_unseen(status) else file
            with open(os.open(path, _OPEN_FLAGS), "rb", buffering=0) as stream:
                is_open = True
                for record in self._read(file, stream):
                    members += bool(record.document.inside)
                    is_container = members and not record.document.inside
                    yield replace(record, members=members) if is_container else record
        except OSError as error:
            if error.errno in durable.DISK_FULL:
                raise
            if is_open or not isinstance(error, FileNotFoundError | NotADirectoryError):
                yield replace(_failed(file, error), members=members)

    def _read(self, file: Found, stream: BinaryIO) -> Iterator[Record]:
        name, size = file[0].rpartition(os.sep)[2], file[3]
        head = stream.read(_HEAD)
        wants_pictures = self._ocr is not None and self._ocr.pictures
        if not is_readable(name, head, wants_pictures):
            yield unread(file, State.NAME_ONLY, pictures=not wants_pictures)
            return
        digest, content = self._hashed(name, size, head, stream)
        source = Source(*file, digest=digest if size else 0)
        recalled = self._memory.recall(source.digest) if self._memory else None
        for document, keys in recalled or self._parse(name, content):
            self._tick()
            if size > _IN_MEMORY and not document.inside and _has_changed(file, stream):
                source = Source(*file)  # The digest may not be that of the text that was parsed.
            yield Record(source, document, ocr_keys=keys)

    def _hashed(self, name: str, size: int, head: bytes, stream: BinaryIO) -> tuple[int, BinaryIO]:
        """The file's digest, and its content from the start."""
        hasher = xxh3_64(reader_key(name))
        if size <= _IN_MEMORY:
            content = head + stream.read() if len(head) < size else head
            hasher.update(content)
            return hasher.intdigest(), BytesIO(content)
        buffered = open(stream.fileno(), "rb", closefd=False)  # noqa: SIM115
        buffered.seek(0)
        while block := buffered.read(1 << 20):
            hasher.update(block)
            self._tick()
        buffered.seek(0)
        return hasher.intdigest(), buffered

    def _parse(self, name: str, stream: BinaryIO) -> Parsed:
        ocr = self._ocr
        for document in read(name, stream, ocr, tick=self._tick):
            if ocr is None:
                yield document, []
                continue
            if failure := ocr.failure:
                document = replace(document, state=failure.state, reason=failure.reason)
            yield document, sorted(ocr.used)
            ocr.used.clear()
            ocr.failure = None


def _failed(file: Found, error: OSError) -> Record:
    # On POSIX a change of permissions changes the stamp; any other fault may just pass.
    is_lasting = isinstance(error, PermissionError) and os.name == "posix"
    reason = f"It cannot be read: {error.strerror or error}."
    return unread(file if is_lasting else unstamped(file), State.UNREADABLE, reason)


def _has_changed(file: Found, stream: BinaryIO) -> bool:
    status = os.fstat(stream.fileno())
    return (status.st_size, status.st_mtime) != file[3:]


def _may_change_unseen(status: os.stat_result) -> bool:
    """Whether a write right now could fall in the same clock tick, and so keep the stamp."""
    tick = 2.0 if status.st_mtime_ns % 10_000_000 == 0 == status.st_ctime_ns % 10_000_000 else 0.02
    now = time.time()
    return 0 <= now - status.st_ctime < tick or 0 <= now - status.st_mtime < tick
