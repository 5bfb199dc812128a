"""Which documents pass a filter."""

import fnmatch
import os
import re
from collections.abc import Callable, Sequence

import numpy as np

from deskfind.arrays import Array
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot
from deskfind.query.tree import Filter
from deskfind.text.folding import fold, fold_lines, readable
from deskfind.text.lines import WILDCARDS, lines_containing, lines_matching

_RANGE_COLUMNS = {"size": "size", "date": "date", "type": "kind"}


def passing(snapshot: Snapshot, node: Filter, roots: Sequence[str]) -> Array:
    """A new mask over all documents, deleted ones too. `roots` are the indexed folders."""
    if node.name in _RANGE_COLUMNS:
        values = snapshot.column(_RANGE_COLUMNS[node.name])
        within: Array = (values >= node.low) & (values < node.high)
        return within
    if node.name == "dir":
        return _in_folder(snapshot, node.value, roots)
    text = fold_lines([node.value])[:-1]
    if node.name == "ext":
        return _by_name(snapshot, lambda block, bounds: lines_matching(block, bounds, f"*.{text}"))
    if WILDCARDS.search(text):
        pattern = f"*{text.strip('*')}*"
        return _by_name(snapshot, lambda block, bounds: lines_matching(block, bounds, pattern))
    return _by_name(snapshot, lambda block, bounds: lines_containing(block, bounds, text.encode()))


def folder_names(folders: Sequence[str], roots: Sequence[str]) -> list[str]:
    """For each folder, its folded names below the outermost indexed folder, as `/a/b/`."""
    prefixes = [os.path.join(root, "") for root in sorted(roots)]
    starts = (next((len(p) for p in prefixes if f.startswith(p)), len(f)) for f in folders)
    below = ["/" + folder[start:] for folder, start in zip(folders, starts, strict=True)]
    return fold_lines(below).replace(os.sep, "/").split("\n")[:-1]


def _by_name(snapshot: Snapshot, find: Callable[[Array, Array], Array]) -> Array:
    mask = np.zeros(snapshot.count, np.bool_)
    for segment, base in zip(snapshot.segments, snapshot.bases, strict=False):
        names = segment.ragged["name"]
        mask[base:][find(names.values.whole(), names.bounds)] = True
    return mask


def _in_folder(snapshot: Snapshot, value: str, roots: Sequence[str]) -> Array:
    path = os.path.expanduser(value) if value[:2] in ("~", "~/", "~\\") else value
    if os.path.isabs(path) and "\0" not in path:
        # Folders are indexed under their real paths, and may be asked for through a link.
        return snapshot.below({os.path.normpath(path), os.path.realpath(path)})
    wanted = "/" + fold(readable(value)).replace("\\", "/").removeprefix("./").strip("/") + "/"
    matches = re.compile(fnmatch.translate(f"*{wanted}*".replace("[", "[[]"))).match

    def inside(segment: Segment) -> Array:
        names = segment.derived(
            ("folder names", *roots), lambda: folder_names(segment.folders, roots)
        )
        verdicts = [bool(matches(n)) if WILDCARDS.search(wanted) else wanted in n for n in names]
        return np.array(verdicts, np.bool_).take(segment.column("folder"))

    return snapshot.each(inside).copy()
