"""Removes from disk what the folders and exclusions no longer allow."""

import numpy as np

from deskfind.arrays import Array, is_among
from deskfind.index.record import decode_path
from deskfind.index.snapshot import Snapshot
from deskfind.index.writer import IndexWriter
from deskfind.indexer import leftovers
from deskfind.indexer.embedding import VectorKeeper
from deskfind.indexer.jobs import Job, MergeJob
from deskfind.indexer.links import LinkJob, links_are_stale
from deskfind.indexer.places import relevant_mounts
from deskfind.indexer.scope import Scope
from deskfind.storage.home import Home


class Eraser:
    """The manifest names the new scope last, so an erasure that is cut short is taken up again."""

    def __init__(self, home: Home, writer: IndexWriter, scope: Scope) -> None:
        """Takes the unwanted documents out of searches at once."""
        self._home, self._writer, self._scope = home, writer, scope
        self._doomed: set[str] = set()
        if self.has_work:
            snapshot = writer.snapshot
            unwanted = _out_of_scope(snapshot, scope)
            traces = (unwanted | _earlier_places(snapshot, unwanted)).nonzero()[0]
            self._doomed = {segment.name for segment, _, _ in snapshot.by_segment(traces)}
            writer.delete(unwanted)
            writer.commit()

    @property
    def has_work(self) -> bool:
        """Whether the index may still hold something that the settings do not allow."""
        return self._writer.snapshot.manifest.scope != self._scope.signature

    def next_job(self, vectors: VectorKeeper) -> Job | None:
        """The next rewrite. With none left, it ends the erasure. No job may be running."""
        snapshot = self._writer.snapshot
        if doomed := [entry for entry in snapshot.manifest.segments if entry.name in self._doomed]:
            return MergeJob(doomed[:1])
        if job := vectors.erasing_job():
            return job
        if self._doomed and links_are_stale(snapshot):
            return LinkJob()
        self._finish()
        return None

    def _finish(self) -> None:
        writer, scope, manifest = self._writer, self._scope, self._writer.snapshot.manifest
        writer.sweep()
        writer.commit()
        leftovers.erase_traces(self._home, writer.snapshot)
        writer.change(
            mounts=relevant_mounts(scope, manifest.mounts),
            offline=tuple(path for path in manifest.offline if not scope.rule(path, True)),
            unreadable={
                p: why for p, why in manifest.unreadable.items() if not scope.rule(p, True)
            },
            scope=scope.signature,
        )
        writer.commit()


def _out_of_scope(snapshot: Snapshot, scope: Scope) -> Array:
    """Which documents, deleted ones too, the folders and exclusions no longer allow (bool)."""
    result = np.zeros(snapshot.count, np.bool_)
    for segment, base in zip(snapshot.segments, snapshot.bases, strict=False):
        roots = [None if scope.rule(f, True) else scope.root_of(f) for f in segment.folders]
        rows = zip(segment.ragged["address"].rows(), segment.column("folder").tolist(), strict=True)
        for doc, (row, folder) in enumerate(rows, base):
            root, path = roots[folder], decode_path(row.partition(b"\0")[0])
            name = path[len(segment.folders[folder]) :]
            result[doc] = root is None or bool(scope.entry_rule(root, path, name, False))
    return result


def _earlier_places(snapshot: Snapshot, docs: Array) -> Array:
    """The deleted documents with the same content as the masked ones, which a move leaves."""
    digests = snapshot.column("digest")
    same: Array = is_among(digests, digests[docs & (digests != 0)]) & ~snapshot.live
    return same
