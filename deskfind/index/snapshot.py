"""One commit of the index, readable from any thread for as long as it is held."""

import os
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deskfind.arrays import Array, is_among, joined, locate
from deskfind.errors import DamagedIndexError
from deskfind.index.derived import Deriving
from deskfind.index.inversion import Field
from deskfind.index.manifest import Manifest, parse_manifest, read_manifest_bytes
from deskfind.index.record import NUMBER_COLUMNS, address, length_column, parse_address, path_key
from deskfind.index.sections import SectionFile
from deskfind.index.segment import Segment

_SCANNED_PER_TAKEN = 16
"""Picking one number out of a column costs about as much as comparing this many in a row."""


class FieldStatistics(NamedTuple):
    """Over the live documents that have words in a field."""

    files: int
    average_length: float
    lengths: Array
    """Of every document."""


class Snapshot(Deriving):
    """Documents are numbered through all segments, deleted ones included."""

    def __init__(self, folder: Path, manifest: Manifest, known: Mapping[str, Any]) -> None:
        """Opens a commit. The open files in `known` are shared, with all that they have cached."""
        super().__init__()
        self.folder = folder
        self.manifest = manifest
        self.segments: list[Segment] = [
            known.get(entry.name) or Segment(entry.open(folder)) for entry in manifest.segments
        ]
        self.extras: dict[str, SectionFile] = {
            role: known.get(entry.name) or entry.open(folder)
            for role, entry in manifest.extras.items()
        }
        self.bases = [0, *accumulate(segment.count for segment in self.segments)]
        self.count = self.bases[-1]
        self.has_deletions = any(entry.deleted for entry in manifest.segments)
        masks = [e.live(s.count) for e, s in zip(manifest.segments, self.segments, strict=True)]
        self.live: Array = joined(masks).astype(np.bool_, copy=False)
        self.live.flags.writeable = False

    def open_files(self) -> dict[str, Segment | SectionFile]:
        """The segments and the other files, by name."""
        return {s.name: s for s in self.segments} | {f.name: f for f in self.extras.values()}

    def release(self) -> None:
        """Lets the system take back the pages that have been read."""
        for file in (*(segment.file for segment in self.segments), *self.extras.values()):
            file.release()

    def following(self, manifest: Manifest) -> "Snapshot":
        """The snapshot of a later commit."""
        return Snapshot(self.folder, manifest, self.open_files())

    def each(self, compute: Callable[[Segment], Array], dtype: str | type = np.bool_) -> Array:
        """An array over all documents, put together from one for each segment."""
        return joined([compute(segment) for segment in self.segments] or [np.empty(0, dtype)])

    def column(self, name: str) -> Array:
        """One stored number for each document."""
        dtype = NUMBER_COLUMNS.get(name, "u4")
        return self.derived(name, lambda: self.each(lambda s: s.column(name), dtype))

    def values(self, name: str, docs: Array) -> Array:
        """A stored number of each of ascending documents. Unlike `column`, it keeps no copy."""
        if len(docs) == self.count:
            return self.each(lambda segment: segment.column(name), NUMBER_COLUMNS[name])
        pieces = [segment.column(name).take(own) for segment, _, own in self.by_segment(docs)]
        return joined(pieces or [np.empty(0, NUMBER_COLUMNS[name])])

    def having(self, name: str, key: int, docs: Array) -> Array:
        """Where among ascending documents those stand that have a 64-bit key in a column."""
        if len(docs) * _SCANNED_PER_TAKEN < self.count:
            return np.flatnonzero(self.values(name, docs) == np.uint64(key))
        return locate(docs, self.each(lambda s: s.column(name) == np.uint64(key)).nonzero()[0])[1]

    def statistics(self, field: Field) -> FieldStatistics:
        """What scoring needs to know of a field."""

        def compute() -> FieldStatistics:
            lengths = self.column(length_column(field))
            counted = lengths * self.live if self.has_deletions else lengths
            count = int(np.count_nonzero(counted))
            return FieldStatistics(count, int(counted.sum()) / max(count, 1), lengths)

        return self.derived(field, compute)

    def locate(self, doc: int) -> tuple[Segment, int]:
        """A document's segment, and its number there."""
        index = bisect_right(self.bases, doc) - 1
        return self.segments[index], doc - self.bases[index]

    def find(self, path: str, locator: tuple[int, ...] = ()) -> int | None:
        """The live document at an address."""
        key = np.uint64(path_key(path))
        docs = (self.each(lambda s: s.column("path_key") == key) & self.live).nonzero()[0]
        addresses = self.rows("address", docs)
        wanted = address(path, locator)
        return int(docs[addresses.index(wanted)]) if wanted in addresses else None

    def find_all(self, addresses: Iterable[tuple[str, tuple[int, ...]]]) -> Array:
        """The live documents at those of the addresses that have one (int64)."""
        docs = (self.find(path, locator) for path, locator in addresses)
        return np.array([doc for doc in docs if doc is not None], np.int64)

    @cached_property
    def offline(self) -> Array:
        """Which documents are out of reach (bool)."""
        return self.below(self.manifest.offline)

    def by_segment(self, docs: Array) -> Iterator[tuple[Segment, int, Array]]:
        """Ascending documents in groups: a segment, its first number, and their numbers there."""
        cuts = docs.searchsorted(self.bases).tolist()
        for segment, base, start, stop in zip(
            self.segments, self.bases, cuts, cuts[1:], strict=False
        ):
            if start < stop:
                yield segment, base, docs[start:stop] - base

    def rows(self, name: str, docs: Array) -> list[bytes]:
        """The rows of ascending documents in a column of bytes."""
        return [row for s, _, own in self.by_segment(docs) for row in s.ragged[name].rows(own)]

    def paths(self, docs: Array) -> list[str]:
        """The path of each of ascending documents."""
        return [parse_address(row)[0] for row in self.rows("address", docs)]

    def of_files(self, paths: Iterable[str]) -> Array:
        """Which documents are the given files or lie inside them (bool; deleted ones too)."""
        return self.with_keys(np.fromiter(map(path_key, paths), np.uint64))

    def with_keys(self, keys: Array) -> Array:
        """Which documents have one of the path keys (bool; deleted ones too)."""
        return self.each(lambda segment: is_among(segment.column("path_key"), keys))

    def below(self, folders: Iterable[str]) -> Array:
        """Which documents lie in or below the folders (bool; deleted ones too)."""
        prefixes = [os.path.join(folder, "") for folder in folders]
        if not prefixes:
            return np.zeros(self.count, np.bool_)
        return self.each(lambda segment: segment.below(prefixes))


class SnapshotSource:
    """Gives the newest commit, whichever process made it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._stored = b""
        self._snapshot = Snapshot(folder, Manifest(), {})
        self._change_times: dict[str, int] = {}
        """By path, for each file of the snapshot."""

    def newest(self) -> Snapshot:
        """The snapshot of the last commit; the same object while that stands."""
        with self._lock:
            while True:
                stored = read_manifest_bytes(self._folder)
                try:
                    self._load(stored)
                except DamagedIndexError:
                    # A file is also missing when a newer commit has just merged it away.
                    if read_manifest_bytes(self._folder) == stored:
                        raise
                else:
                    return self._snapshot

    def _load(self, stored: bytes) -> None:
        times = self._change_times
        if stored == self._stored and all(map(eq, map(change_time, times), times.values())):
            return
        manifest = parse_manifest(stored)
        paths = {entry.name: os.path.join(self._folder, entry.name) for entry in manifest.entries}
        now = {path: change_time(path) for path in paths.values()}
        # A file that was written to is opened afresh, so that its pages are verified again.
        unchanged = {name for name, path in paths.items() if now[path] == times.get(path)}
        known = {name: f for name, f in self._snapshot.open_files().items() if name in unchanged}
        self._snapshot = Snapshot(self._folder, manifest, known)
        self._stored, self._change_times = stored, now


def change_time(path: str | Path) -> int:
    """When an index file was last touched; 0 if it is missing."""
    try:
        return os.stat(path).st_ctime_ns
    except FileNotFoundError:
        return 0
