"""Changes the index. Whoever makes an IndexWriter must hold the writer's lock."""

import os
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import Any

import numpy as np

from deskfind.arrays import Array, joined, run_lengths, run_starts
from deskfind.errors import DamagedIndexError
from deskfind.index.manifest import (
    MANIFEST,
    Entry,
    Manifest,
    parse_manifest,
    read_manifest_bytes,
    write_manifest,
)
from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot, change_time
from deskfind.storage import durable


class IndexWriter:
    """Stages changes in `snapshot`, and shows them to readers at `commit`."""

    def __init__(self, folder: Path, *, thorough: bool = False) -> None:
        """Opens the last commit, less what `drop_damaged` would take out."""
        self._folder = folder
        self._obsolete: set[str] = set()
        self._committed: Manifest | None
        self.snapshot: Snapshot
        try:
            self._committed = parse_manifest(read_manifest_bytes(folder))
        except DamagedIndexError:
            self._committed = None
        self._open(self._committed or Manifest(), thorough=thorough)
        # The last writer may have died before its commit was on disk, where the sweep needs it.
        durable.sync_folder(folder)
        self.sweep()

    def drop_damaged(self, *, thorough: bool) -> bool:
        """Takes damaged files out, so that their documents are read again, and says if any were.

        Unless `thorough`, only files that were touched since they were written are verified.
        """
        return self._open(self.snapshot.manifest, thorough=thorough)

    def delete(self, docs: Array) -> None:
        """Deletes documents, given as a mask over the snapshot."""
        snapshot = self.snapshot
        if not (docs & snapshot.live).any():
            return
        entries = []
        for entry, start, stop in zip(
            snapshot.manifest.segments, snapshot.bases, snapshot.bases[1:], strict=False
        ):
            live, gone = snapshot.live[start:stop], docs[start:stop]
            entries.append(entry.keeping(live & ~gone) if (live & gone).any() else entry)
        self.change(segments=tuple(entries))

    def add(self, entries: Sequence[Entry]) -> None:
        """Adds segments. Their files replace any earlier documents of the same paths."""
        keys = [entry.open(self._folder)["path_key"].whole() for entry in entries]
        if keys:
            self.delete(self.snapshot.with_keys(joined(keys)))
            self.change(segments=(*self.snapshot.manifest.segments, *entries))

    def swap(self, sources: Sequence[Entry], merged: Entry | None) -> None:
        """Puts a merged segment in place of its sources, given as they were when it was begun."""
        snapshot = self.snapshot
        current = {entry.name: entry for entry in snapshot.manifest.segments}
        counts = {segment.name: segment.count for segment in snapshot.segments}
        still_live = [
            current.pop(source.name).live(counts[source.name])[source.live(counts[source.name])]
            for source in sources
        ]
        added = [merged.keeping(joined(still_live))] if merged else []
        self.change(segments=(*current.values(), *added))

    def replace_extras(self, old_roles: Sequence[str], new: Mapping[str, Entry]) -> None:
        """Changes the files that are derived from the segments."""
        extras = self.snapshot.manifest.extras
        self.change(extras={r: e for r, e in extras.items() if r not in old_roles} | dict(new))

    def change(self, **fields: Any) -> None:
        """Stages new values for fields of the manifest."""
        manifest = self.snapshot.manifest._replace(**fields).without_orphans()
        if manifest != self.snapshot.manifest:
            self._obsolete.update(entry.name for entry in self.snapshot.manifest.entries)
            self.snapshot = self.snapshot.following(manifest)

    def sweep(self) -> None:
        """Has the next commit delete what dead workers left. No job may be running."""
        self._obsolete |= set(os.listdir(self._folder)) - {MANIFEST}

    def commit(self, spared: Set[str] = frozenset()) -> None:
        """Makes the staged changes durable and visible. After a failure it can be called again.

        Files that have left the index are deleted, the `spared` ones by a later commit.
        """
        manifest = self.snapshot.manifest
        if manifest != self._committed:
            write_manifest(self._folder, manifest)
            self._committed = manifest
        unlisted = self._obsolete - {entry.name for entry in manifest.entries}
        self._obsolete = {
            n for n in unlisted if n in spared or not durable.remove(self._folder / n)
        }

    def _open(self, manifest: Manifest, *, thorough: bool) -> bool:
        self._obsolete.update(entry.name for entry in manifest.entries)
        checked = {entry.name: self._checked(entry, thorough) for entry in manifest.entries}
        segments = tuple(sound for e in manifest.segments if (sound := checked[e.name]))
        extras = {role: sound for role, e in manifest.extras.items() if (sound := checked[e.name])}
        left = manifest._replace(segments=segments, extras=extras).without_orphans()
        self.snapshot = Snapshot(self._folder, left, {})
        if segments and (thorough or len(segments) < len(manifest.segments)):
            self.delete(self.snapshot.with_keys(incomplete_files(self.snapshot)))
        return not all(checked.values())

    def _checked(self, entry: Entry, thorough: bool) -> Entry | None:
        changed = change_time(self._folder / entry.name)
        try:
            file = entry.open(self._folder)
            if thorough or changed != entry.changed:
                file.verify()
        except DamagedIndexError:
            return None
        return entry._replace(changed=changed)


def incomplete_files(snapshot: Snapshot) -> Array:
    """The path keys of files that do not have exactly one document and all of its members."""
    live = snapshot.live.nonzero()[0]
    live = live.take(snapshot.column("path_key").take(live).argsort())
    keys: Array = snapshot.column("path_key").take(live)
    starts = run_starts(keys)
    is_file = snapshot.column("flags").take(live) & Flag.MEMBER == 0
    files = np.add.reduceat(is_file, starts, dtype=np.int64)
    members = np.add.reduceat(snapshot.column("members").take(live), starts, dtype=np.int64)
    return keys.take(starts).compress(
        (files != 1) | (members + 1 != run_lengths(starts, len(keys)))
    )
