"""Works out which indexed file each written link means."""

import os
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from deskfind.arrays import Array, locate
from deskfind.index.link_graph import LINKS, graph_sections, link_basis, stored_basis
from deskfind.index.manifest import Entry
from deskfind.index.record import Flag, path_key
from deskfind.index.sections import Sections
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.jobs import Context, ExtraJob, Outcome, Pulse
from deskfind.indexer.scope import contains
from deskfind.text.folding import fold_lines, whole_keys

_ENDINGS = ("", ".md", ".html", f"{os.sep}index.html", f"{os.sep}index.md", f"{os.sep}README.md")


@dataclass
class LinkJob(ExtraJob):
    """Makes the link graph afresh."""

    def role(self, entry: Entry) -> str:
        return LINKS

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        sections = link_sections(context.snapshot(), context.settings.folders)
        return Outcome([Entry.write(context.home.segments, ".links", sections)])


def links_are_stale(snapshot: Snapshot) -> bool:
    """Whether a LinkJob would give another graph than the stored one."""
    return snapshot.derived("link basis", lambda: link_basis(snapshot)) != stored_basis(snapshot)


def link_sections(snapshot: Snapshot, roots: tuple[str, ...]) -> Sections:
    """The graph of the links between the snapshot's files."""
    flags, keys = snapshot.column("flags"), snapshot.column("path_key")
    files = (snapshot.live & (flags & Flag.MEMBER == 0)).nonzero()[0]
    linking = files[flags.take(files) & Flag.LINKS != 0]
    by_folder: dict[str, list[int]] = defaultdict(list)
    for doc, path in zip(linking.tolist(), snapshot.paths(linking), strict=True):
        by_folder[os.path.dirname(path)].append(doc)

    resolver = _Resolver(snapshot, files, roots)
    sources, targets = [np.empty(0, np.uint64)], [np.empty(0, np.uint64)]
    for folder, docs in by_folder.items():
        links = [segment.links(doc) for segment, doc in map(snapshot.locate, docs)]
        written = [link for own in links for link in own]
        meant = {link: resolver.resolve(folder, link) for link in set(written)}
        sources.append(keys.take(docs).repeat(list(map(len, links))))
        targets.append(np.fromiter(map(meant.__getitem__, written), np.uint64, len(written)))
    source, target = np.concatenate(sources), np.concatenate(targets)
    counts = (target != 0) & (target != source)
    return graph_sections(source[counts], target[counts], link_basis(snapshot))


class _Resolver:
    def __init__(self, snapshot: Snapshot, files: Array, roots: tuple[str, ...]) -> None:
        self._snapshot, self._roots = snapshot, roots
        self._keys = np.sort(snapshot.column("path_key").take(files))
        self._files = files
        self._by_name: dict[str, tuple[Array, Array]] = {}
        self._by_path: dict[str, int] = {}

    def resolve(self, folder: str, link: str) -> int:
        """The path key of the file that a link in this folder means; 0 if none is indexed."""
        if link.startswith("[["):
            return self._named(folder, link[2:-2].rpartition("/")[2])
        link = unquote(link.partition("?")[0])
        if link.startswith("/"):
            folder = next((root for root in self._roots if contains(root, folder)), folder)
        path = os.path.normpath(f"{folder}{os.sep}{link}")
        if path not in self._by_path:
            candidates = np.array([path_key(path + ending) for ending in _ENDINGS], np.uint64)
            present = candidates[locate(self._keys, candidates)[0]]
            self._by_path[path] = int(present[0]) if len(present) else 0
        return self._by_path[path]

    def _named(self, folder: str, name: str) -> int:
        """A wiki link names a file anywhere. The one nearest to the link is meant."""
        wanted = np.uint64(whole_keys(fold_lines([name]))[0])
        for column in ("stem_key", "name_key") if wanted else ():
            if column not in self._by_name:
                keys = self._snapshot.column(column).take(self._files)
                order = keys.argsort(kind="stable")
                self._by_name[column] = keys.take(order), self._files.take(order)
            keys, docs = self._by_name[column]
            named = docs[keys.searchsorted(wanted) : keys.searchsorted(wanted, "right")]
            if paths := self._snapshot.paths(named):
                return path_key(min(paths, key=lambda path: (_steps(folder, path), path)))
        return 0


def _steps(folder: str, path: str) -> int:
    """How many folders must be left and entered on the way from a folder to a file."""
    here, there = folder.split(os.sep), path.split(os.sep)
    shared = sum(here[:depth] == there[:depth] for depth in range(1, len(here) + 1))
    return len(here) + len(there) - 2 * shared
