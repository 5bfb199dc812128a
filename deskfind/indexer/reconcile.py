"""Compares part of the disk with the index. Start-up, events and polling all come down to this."""

import errno
import os
from collections.abc import Callable, Collection, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, locate
from deskfind.index.record import Flag, path_key
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.listing import Found, Walker
from deskfind.indexer.places import survey
from deskfind.indexer.scope import Scope, contains

_FILES_PER_STEP = 4096
_GONE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
_REFUSED = (errno.EACCES, errno.EPERM, errno.ENAMETOOLONG)


class Differences(NamedTuple):
    """Files whose stamp is not in the index."""

    new: list[Found]
    changed: list[Found]


class Scan:
    """One pass over some paths. `steps` finds what to read, and `outcome` then what is gone."""

    def __init__(self, snapshot: Snapshot, scope: Scope, paths: Collection[str] | None) -> None:
        """With no paths, every indexed folder is scanned."""
        self._snapshot, self._scope = snapshot, scope
        self._manifest = snapshot.manifest
        self._tops = scope.folders if paths is None else _outermost(paths, scope.folders)
        self._top_set = set(self._tops)
        places = survey(scope, self._manifest.mounts)
        self.mounts = places.mounts
        self._offline = set(places.offline)
        self._unreadable: dict[str, str] = {}
        self.listed = 0

        covered = snapshot.live
        if paths is not None:
            covered = covered & (snapshot.of_files(self._tops) | snapshot.below(self._tops))
        files = covered.nonzero()[0]
        files = files[snapshot.column("flags").take(files) & Flag.MEMBER == 0]
        self._keys = snapshot.column("path_key").take(files)
        self._stamps = snapshot.column("stamp").take(files)
        self._seen = np.zeros(len(files), np.bool_)
        self._orders = self._keys.argsort(), self._stamps.argsort()
        self._sorted = self._keys.take(self._orders[0]), self._stamps.take(self._orders[1])

    def covers(self, path: str) -> bool:
        """Whether the path is one that this scan decides on."""
        return _has_ancestor(path, self._top_set, itself=True)

    def steps(self, on_folder: Callable[[str], None]) -> Iterator[Differences]:
        """Walks the disk, pausing every few thousand files."""
        walker = Walker(self._scope, on_folder, self._note_error)
        batch: list[Found] = []
        for top in self._tops:
            if _has_ancestor(top, self._offline, itself=True):
                continue
            for files in walker.walk(top, self._offline):
                batch += files
                if len(batch) >= _FILES_PER_STEP:
                    yield self._compare(batch)
                    batch = []
        yield self._compare(batch)

    def outcome(self) -> tuple[Array, dict[str, object]]:
        """The path keys of the files that are gone, and new values for the manifest."""
        manifest = self._manifest
        # A drive may have been pulled during the walk, which then saw its files vanish.
        places = survey(self._scope, self.mounts)
        offline = {*self._offline, *places.offline}
        offline.update(path for path in manifest.offline if self._still_counts(path))
        gone = self._keys[~self._seen]
        if len(gone) and offline:
            kept = self._snapshot.below(offline) | self._snapshot.of_files(offline)
            gone = gone[~np.isin(gone, self._snapshot.column("path_key")[kept])]
        unreadable = {p: why for p, why in manifest.unreadable.items() if self._still_counts(p)}
        return gone, {
            "mounts": places.mounts,
            "offline": tuple(sorted(offline)),
            "unreadable": unreadable | self._unreadable,
        }

    def _still_counts(self, path: str) -> bool:
        return not self.covers(path) and not self._scope.rule(path, True)

    def _note_error(self, path: str, error: OSError) -> None:
        if error.errno in _REFUSED:
            self._unreadable[path] = f"The folder cannot be listed: {error.strerror}."
        elif error.errno not in _GONE:
            self._offline.add(path)

    def _compare(self, files: list[Found]) -> Differences:
        self.listed += len(files)
        same = self._mark_seen(1, np.array([file[2] for file in files], np.uint64))
        files = list(compress(files, (~same).tolist()))
        known = self._mark_seen(0, np.array([path_key(file[0]) for file in files], np.uint64))
        return Differences(list(compress(files, ~known)), list(compress(files, known)))

    def _mark_seen(self, by: int, values: Array) -> Array:
        found, places = locate(self._sorted[by], values)
        self._seen[self._orders[by].take(places)] = True
        return found


def files_of(snapshot: Snapshot, scope: Scope, docs: Array) -> list[Found]:
    """The reachable files that the masked documents are or lie in, as they were last read."""
    files = snapshot.with_keys(snapshot.column("path_key")[docs & snapshot.live]) & snapshot.live
    files &= snapshot.column("flags") & Flag.MEMBER == 0
    chosen = (files & ~snapshot.offline).nonzero()[0]
    facts = (snapshot.column(name).take(chosen).tolist() for name in ("stamp", "size", "date"))
    return [
        (path, root.below, stamp, size, date)
        for path, stamp, size, date in zip(snapshot.paths(chosen), *facts, strict=True)
        if (root := scope.root_of(path))
    ]


def _outermost(paths: Collection[str], folders: list[str]) -> list[str]:
    """The paths less those below another, with the indexed folders that lie below any."""
    given = set(paths)
    tops = {path for path in given if not _has_ancestor(path, given, itself=False)}
    return sorted(tops | {f for f in folders if any(contains(top, f) for top in tops)})


def _has_ancestor(path: str, candidates: set[str], *, itself: bool) -> bool:
    if not candidates or (itself and path in candidates):
        return bool(candidates)
    while (parent := os.path.dirname(path)) != path:
        if parent in candidates:
            return True
        path = parent
    return False
