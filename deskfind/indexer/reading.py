"""Turns one file into records, parsing it only if the index has never seen its content."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

import numpy as np
from xxhash import xxh3_64

from deskfind.extract.document import Document, State
from deskfind.extract.kinds import Kind, extension_of, kind_of
from deskfind.extract.ocr import Ocr
from deskfind.extract.reader import is_readable, read
from deskfind.index.record import Flag, Record, Source
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.listing import Found, describe, is_placeholder
from deskfind.storage import durable

_HEAD = 8192
_IN_MEMORY = 32 << 20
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


class Memory:
    """Finds documents by their content among all that the index holds, deleted ones too."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._digests = np.sort(snapshot.column("digest"))

    def recall(self, digest: int) -> Iterator[tuple[Document, list[str]]] | None:
        """The documents of a file with this digest, each with its OCR keys, if all are here."""
        wanted, digests, snapshot = np.uint64(digest), self._digests, self._snapshot
        place = digests.searchsorted(wanted)
        if place == len(digests) or digests[place] != wanted:
            return None
        for file in (snapshot.column("digest") == wanted).nonzero()[0].tolist()[::-1]:
            members: list[int] = []
            if expected := snapshot.column("members")[file]:
                keys, stamps = snapshot.column("path_key"), snapshot.column("stamp")
                is_member = snapshot.column("flags") & Flag.MEMBER != 0
                members = (
                    ((keys == keys[file]) & (stamps == stamps[file]) & is_member)
                    .nonzero()[0]
                    .tolist()
                )
            if len(members) == expected and snapshot.column("state")[file] != State.UNREADABLE:
                places = map(snapshot.locate, [*members, file])
                return ((s.document(doc), s.details(doc).get("ocr", [])) for s, doc in places)
        return None


class FileReader:
    """Reads files for one job."""

    def __init__(self, memory: Memory | None, ocr: Ocr | None, tick: Callable[[], None]) -> None:
        self._memory, self._ocr, self._tick = memory, ocr, tick

    def records(self, file: Found) -> Iterator[Record]:
        """The file's members and then the file; nothing if it is no longer a regular file."""
        path, below = file[:2]
        count = 0
        try:
            status = os.lstat(path)
            if not stat.S_ISREG(status.st_mode):
                return
            file = describe(path, below, status)
            if is_placeholder(status):
                yield unread(
                    file, State.NAME_ONLY, "Its content is in the cloud, not on this disk."
                )
                return
            if _may_change_unseen(status):
                file = unstamped(file)
            with open(os.open(path, _OPEN_FLAGS), "rb", buffering=0) as stream:
                for record in self._read(file, stream):
                    count += bool(record.document.inside)
                    yield (
                        record
                        if record.document.inside or not count
                        else replace(record, members=count)
                    )
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            if error.errno in durable.DISK_FULL:
                raise
            # On POSIX a change of permissions changes the stamp; any other fault may just pass.
            is_lasting = isinstance(error, PermissionError) and os.name == "posix"
            reason = f"It cannot be read: {error.strerror or error}."
            yield replace(
                unread(file if is_lasting else unstamped(file), State.UNREADABLE, reason),
                members=count,
            )

    def _read(self, file: Found, stream: BinaryIO) -> Iterator[Record]:
        path, size = file[0], file[3]
        name = path.rpartition(os.sep)[2]
        content = stream.read(_HEAD)
        wants_pictures = self._ocr is not None and self._ocr.pictures
        if not is_readable(name, content, wants_pictures):
            yield unread(file, State.NAME_ONLY, pictures=not wants_pictures)
            return

        # The extension counts too, as it chooses among readers for the same bytes.
        hasher = xxh3_64(extension_of(name).encode(errors="replace") + b"\0")
        if size <= _IN_MEMORY:
            content += stream.read() if len(content) < size else b""
            hasher.update(content)
            stream = BytesIO(content)
        else:
            stream = open(stream.fileno(), "rb", closefd=False)  # noqa: SIM115
            stream.seek(0)
            while block := stream.read(1 << 20):
                hasher.update(block)
                self._tick()
            stream.seek(0)
        source = Source(*file, digest=hasher.intdigest() if size else 0)

        documents = self._memory and source.digest and self._memory.recall(source.digest)
        own = None
        for document, keys in documents or self._parse(name, stream):
            self._tick()
            if document.inside:
                yield Record(source, document, ocr_keys=keys)
            else:
                own = Record(source, document, ocr_keys=keys)
        assert own is not None
        if size > _IN_MEMORY and describe(path, file[1], os.fstat(stream.fileno()))[3:] != file[3:]:
            # It changed between hashing and parsing, so the digest may not be that of this text.
            own = replace(own, source=Source(*file))
        yield own

    def _parse(self, name: str, stream: BinaryIO) -> Iterator[tuple[Document, list[str]]]:
        used = self._ocr.used if self._ocr else set()
        for document in read(name, stream, self._ocr, tick=self._tick):
            yield document, sorted(used)
            used.clear()


def _may_change_unseen(status: os.stat_result) -> bool:
    """Whether a write right now could fall in the same clock tick, and so keep the stamp."""
    tick = 2.0 if status.st_mtime_ns % 10_000_000 == 0 == status.st_ctime_ns % 10_000_000 else 0.02
    return 0 <= time.time() - max(status.st_ctime, status.st_mtime) < tick
