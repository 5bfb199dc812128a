"""The one file that says what the index is. Replacing it is a commit.

Its first line is `deskfind-index VERSION CHECKSUM` in every release, and the rest is JSON.
"""

import json
import os
import time
from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from deskfind.arrays import Array
from deskfind.errors import DamagedIndexError, NewerFormatError
from deskfind.index.compression import compress, decompress
from deskfind.index.sections import SectionFile, Sections, write_sections
from deskfind.storage import durable

FORMAT_VERSION = 1
MANIFEST = "manifest"
_MAGIC = b"deskfind-index"


class Entry(NamedTuple):
    """An immutable file of the index."""

    name: str
    checksum: int
    size: int
    changed: int
    """Its change time when it was last known to be sound."""
    deleted: str = ""
    """A segment's deleted documents: a bit each, compressed, in base64."""
    deleted_since: float = 0

    @classmethod
    def write(cls, folder: Path, suffix: str, sections: Sections) -> "Entry":
        """Puts a new file on disk. It is no part of the index until a manifest lists it."""
        path = folder / (durable.unique_name() + suffix)
        with durable.create(path) as file:
            checksum = write_sections(file, sections)
        status = path.stat()
        return cls(path.name, checksum, status.st_size, status.st_ctime_ns)

    def open(self, folder: Path) -> SectionFile:
        """Maps the file."""
        return SectionFile.open(folder / self.name, self.checksum)

    def live(self, count: int) -> Array:
        """Which of the segment's `count` documents are not deleted (bool)."""
        if not self.deleted:
            return np.ones(count, np.bool_)
        bits = np.frombuffer(decompress(a2b_base64(self.deleted)), np.uint8)
        return np.logical_not(np.unpackbits(bits, count=count))

    def keeping(self, live: Array) -> "Entry":
        """The entry with every document outside the mask deleted."""
        if live.all():
            return self
        deleted = b2a_base64(compress(np.packbits(~live).tobytes()), newline=False).decode()
        return self._replace(deleted=deleted, deleted_since=self.deleted_since or time.time())


class Manifest(NamedTuple):
    """One state of the index."""

    segments: tuple[Entry, ...] = ()
    extras: Mapping[str, Entry] = {}
    """Files derived from the segments, such as link ranks, by their role.

    One whose role starts with a segment's name and a slash lives as long as that segment.
    """
    mounts: tuple[str, ...] = ()
    """Mount points that indexed files were seen on."""
    offline: tuple[str, ...] = ()
    """Folders that cannot be reached now. Their files are kept."""
    unreadable: Mapping[str, str] = {}
    """Folders that could not be listed, with the reason."""
    scope: str = ""
    """A hash of the folders and exclusions outside which everything has been erased."""

    @property
    def entries(self) -> list[Entry]:
        """Every file of the index."""
        return [*self.segments, *self.extras.values()]

    def without_orphans(self) -> "Manifest":
        """The manifest less the files that were derived from segments that have gone."""
        owners = {"", *(entry.name for entry in self.segments)}
        kept = {r: e for r, e in self.extras.items() if r.rpartition("/")[0] in owners}
        return self._replace(extras=kept)


def read_manifest_bytes(folder: Path) -> bytes:
    """The newest manifest as it is stored; empty where nothing was ever committed."""
    stored = durable.read(f"{folder}{os.sep}{MANIFEST}")
    return b"" if stored is None else stored or b"?"


def parse_manifest(stored: bytes) -> Manifest:
    """Checks and reads what `read_manifest_bytes` gave."""
    if not stored:
        return Manifest()
    header, _, body = stored.partition(b"\n")
    label, _, checksum = header.rpartition(b" ")
    if checksum != xxh3_64_hexdigest(label + body).encode():
        raise DamagedIndexError(MANIFEST)
    if int(label.removeprefix(_MAGIC)) > FORMAT_VERSION:
        raise NewerFormatError("The index")
    segments, extras, mounts, offline, unreadable, scope = json.loads(body)
    return Manifest(
        segments=tuple(Entry(*entry) for entry in segments),
        extras={role: Entry(*entry) for role, entry in extras.items()},
        mounts=tuple(mounts),
        offline=tuple(offline),
        unreadable=unreadable,
        scope=scope,
    )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Commits. The files that the manifest lists must be on disk."""
    label, body = b"%b %d" % (_MAGIC, FORMAT_VERSION), json.dumps(manifest).encode()
    durable.sync_folder(folder)
    checksum = xxh3_64_hexdigest(label + body).encode()
    durable.replace(folder / MANIFEST, b"%b %b\n%b" % (label, checksum, body))
