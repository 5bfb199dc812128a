"""Finds a file's documents by its content, so that a moved or touched file is not parsed."""

from collections.abc import Iterator

import numpy as np

from deskfind.arrays import Array
from deskfind.extract.document import Document, State
from deskfind.extract.kinds import extension_of
from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot

Parsed = Iterator[tuple[Document, list[str]]]
"""A file's members and then the file, each with the keys of the OCR results that it holds."""
_WRAPPERS = ("gz", "bz2", "xz")


def reader_key(name: str) -> bytes:
    """What in a name chooses among the readers for the same bytes. It starts the digest."""
    extension = extension_of(name)
    if extension in _WRAPPERS:
        extension = f"{extension_of(name.rpartition('.')[0])}.{extension}"
    return extension.encode(errors="replace") + b"\0"


class Memory:
    """Looks among all that the index holds, deleted documents too."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._digests = snapshot.column("digest")
        # A document's number takes the place of its digest's low bits, which spares an argsort.
        self._low = (1 << snapshot.count.bit_length()) - 1
        docs = self._digests.nonzero()[0]
        keys = self._digests.take(docs) & ~np.uint64(self._low) | docs.astype(np.uint64)
        self._keys = np.sort(keys)

    def recall(self, digest: int) -> Parsed | None:
        """The documents of a file with this digest, if all of them are here."""
        snapshot = self._snapshot
        for file in self._holders(digest):
            members = self._members(file)
            if members is not None and snapshot.column("state")[file] != State.UNREADABLE:
                places = map(snapshot.locate, [*members, file])
                return ((s.document(doc), s.details(doc).get("ocr", [])) for s, doc in places)
        return None

    def _holders(self, digest: int) -> Iterator[int]:
        """The documents with this digest, newest first."""
        place = int(self._keys.searchsorted(np.uint64(digest | self._low), "right"))
        while place and (key := self._keys.item(place - 1)) >= digest & ~self._low:
            place -= 1
            if self._digests.item(key & self._low) == digest:
                yield key & self._low

    def _members(self, file: int) -> list[int] | None:
        """None if some are gone, or cannot be told from those of another reading."""
        column = self._snapshot.column
        count = int(column("members")[file])
        if self._snapshot.locate(file)[1] >= count:
            before = slice(file - count, file)
            if not count or self._are_inside(before, file).all():
                return list(range(file - count, file))
        members: list[int] = self._are_inside(slice(None), file).nonzero()[0].tolist()
        return members if len(members) == count and column("stamp")[file] else None

    def _are_inside(self, docs: slice, file: int) -> Array:
        keys, stamps, flags = map(self._snapshot.column, ("path_key", "stamp", "flags"))
        same = (keys[docs] == keys[file]) & (stamps[docs] == stamps[file])
        inside: Array = same & (flags[docs] & Flag.MEMBER != 0)
        return inside
