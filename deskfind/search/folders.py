"""The folders that hits lie in, and the folders that a query names."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np

from deskfind.arrays import Array, offsets
from deskfind.index.segment import folder_range
from deskfind.index.snapshot import Snapshot
from deskfind.search.records import Count
from deskfind.text.folding import fold_lines


class FolderCounts:
    """How many of some documents lie in and below each folder."""

    def __init__(self, snapshot: Snapshot, docs: Array) -> None:
        self._running_totals = []
        for segment, _, own in snapshot.by_segment(docs):
            counts = np.bincount(segment.column("folder").take(own), minlength=len(segment.folders))
            self._running_totals.append((segment.folders, offsets(counts)))

    def count(self, folder: str) -> int:
        """How many lie in or below a folder."""
        count = 0
        for folders, totals in self._running_totals:
            inside = folder_range(folders, os.path.join(folder, ""))
            count += int(totals[inside.stop] - totals[inside.start])
        return count

    def children(self, folder: str) -> list[Count]:
        """The subfolders that hold any, by name, each with its whole path as the value."""
        prefix, counts = os.path.join(folder, ""), Counter[str]()
        for folders, totals in self._running_totals:
            inside = folder_range(folders, prefix)
            at = inside.start + (folders[inside.start : inside.start + 1] == [prefix])
            while at < inside.stop:
                child = folders[at][: folders[at].index(os.sep, len(prefix))]
                end = folder_range(folders, child + os.sep).stop
                counts[child] += int(totals[end] - totals[at])
                at = end
        return [Count(path, counts[path]) for path in sorted(+counts, key=str.casefold)]


def folders_named(
    snapshot: Snapshot, roots: Sequence[str], typed: list[str], count: int
) -> list[str]:
    """The folders with live documents whose own name holds all the words, closest first."""
    words = fold_lines(typed).split()
    if sum(map(len, words)) < 2:
        return []
    found: set[tuple[bool, int, str]] = set()
    for segment in snapshot.segments:
        named = segment.derived(("by name", *roots), partial(_by_name, segment.folders, roots))
        for name in [name for name in named if words[0] in name]:
            if all(word in name for word in words):
                found.update((not name.startswith(words[0]), len(name), p) for p in named[name])
    live = snapshot.derived("folders", lambda: FolderCounts(snapshot, snapshot.live.nonzero()[0]))
    return list(islice(filter(live.count, (path for _, _, path in sorted(found))), count))


def _by_name(folders: list[str], roots: Sequence[str]) -> dict[str, list[str]]:
    """The folders below the indexed ones, those with only subfolders too, by folded name."""
    prefixes = tuple(os.path.join(root, "") for root in roots)
    paths: dict[str, None] = {}
    for folder in folders:
        path = folder[:-1]
        while path not in paths and path.startswith(prefixes):
            paths[path] = None
            path = path.rpartition(os.sep)[0]
    named: dict[str, list[str]] = {}
    names = fold_lines([path.rpartition(os.sep)[2] for path in paths]).split("\n")
    for name, path in zip(names, paths, strict=False):
        named.setdefault(name, []).append(path)
    return named
