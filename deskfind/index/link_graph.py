"""Which indexed files link to which, and the PageRank that follows."""

import numpy as np

from deskfind.arrays import NONE, Array, distinct, is_among, locate, narrowed
from deskfind.index.record import Flag
from deskfind.index.sections import Sections
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot

LINKS = "links"
"""The role of the graph's file in the manifest."""
DAMPING = 0.85


def pagerank(count: int, sources: Array, targets: Array, rounds: int = 200) -> Array:
    """The rank of each of `count` pages, adding up to 1. A page with no links spreads its rank."""
    outlinks = np.bincount(sources, minlength=count)
    shares, is_dead_end = 1 / np.maximum(outlinks, 1), outlinks == 0
    ranks = np.full(count, 1 / count)
    for _ in range(rounds):
        passed = np.bincount(targets, (ranks * shares).take(sources), count)
        ranks, before = (
            (1 - DAMPING) / count + DAMPING * (passed + ranks[is_dead_end].sum() / count),
            ranks,
        )
        if np.abs(ranks - before).sum() < 1e-7:
            break
    return ranks


def graph_sections(sources: Array, targets: Array, basis: int) -> Sections:
    """Stores links given as path keys. Only files with a link in or out are pages."""
    keys = distinct(np.concatenate((sources, targets)))
    edges = distinct(keys.searchsorted(targets) << 32 | keys.searchsorted(sources))
    sources, targets = edges & 0xFFFFFFFF, edges >> 32
    ranks = pagerank(len(keys), sources, targets) if len(keys) else np.empty(0)
    return {
        "basis": [np.array([basis], np.uint64)],
        "keys": [keys.astype(np.uint64)],
        "ranks": [ranks],
        "sources": [narrowed(sources)],
        "first_source": [narrowed(targets.searchsorted(np.arange(len(keys) + 1)))],
    }


def link_basis(snapshot: Snapshot) -> int:
    """Changes when a file with links does, or when any file comes or goes; 0 with no links."""
    flags, live = snapshot.column("flags"), snapshot.live
    linking = live & (flags & (Flag.LINKS | Flag.MEMBER) == Flag.LINKS)
    if not linking.any():
        return 0
    keys, digests = snapshot.column("path_key"), snapshot.column("digest")
    return int(np.concatenate((keys[live], keys[linking] * (digests[linking] | 1))).sum()) or 1


def stored_basis(snapshot: Snapshot) -> int:
    """The `link_basis` that the stored graph was made from."""
    return int(snapshot.extras[LINKS]["basis"].whole()[0]) if LINKS in snapshot.extras else 0


def relative_ranks(snapshot: Snapshot, docs: Array) -> Array:
    """Each document's PageRank over the average page's; 1 for a file that is no page."""
    if LINKS not in snapshot.extras:
        return np.ones(len(docs))
    graph = snapshot.extras[LINKS]

    def ranks_in(segment: Segment) -> Array:
        path_keys, keys = segment.column("path_key"), graph["keys"].whole()
        pages, ranks = is_among(path_keys, keys).nonzero()[0], np.ones(segment.count, np.float32)
        ranks[pages] = graph["ranks"].whole().take(keys.searchsorted(path_keys.take(pages))) * len(
            keys
        )
        return ranks

    every = snapshot.derived(LINKS, lambda: snapshot.each(ranks_in, np.float32))
    return every.take(docs).astype(np.float64)


def linking_to(snapshot: Snapshot, doc: int) -> Array:
    """The live files that link to a document's file (int64, ascending)."""
    if LINKS not in snapshot.extras:
        return NONE
    graph = snapshot.extras[LINKS]
    keys = graph["keys"].whole()
    _, pages = locate(keys, snapshot.column("path_key")[doc : doc + 1])
    sources = graph["sources"].gather(*(graph["first_source"].take(pages + n) for n in (0, 1)))
    is_file = snapshot.column("flags") & Flag.MEMBER == 0
    linking: Array = (snapshot.with_keys(keys.take(sources)) & snapshot.live & is_file).nonzero()[0]
    return linking
