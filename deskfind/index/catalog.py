"""The columns that are derived from a segment's paths and names: folders and sort orders."""

import os

import numpy as np

from deskfind.arrays import Array, narrowed
from deskfind.index.columns import bytes_sections
from deskfind.index.sections import Sections
from deskfind.text.analysis import rank_words

_SEPARATOR = os.sep.encode()


def catalog_sections(addresses: list[bytes], names: list[bytes]) -> Sections:
    """Each document's folder, and its rank by path and by name within the segment.

    Folders are listed once, in ascending order, each ending in a separator.
    """
    paths = [entry.partition(b"\0")[0] for entry in addresses]
    folders, folder_ids = rank_words([path[: path.rfind(_SEPARATOR) + 1] for path in paths])
    by_path = sorted(range(len(addresses)), key=addresses.__getitem__)
    by_name = sorted(by_path, key=names.__getitem__)
    return {
        **bytes_sections("folders", folders),
        "folder": [narrowed(folder_ids)],
        "path_rank": [_ranks(by_path)],
        "name_rank": [_ranks(by_name)],
    }


def _ranks(order: list[int]) -> Array:
    ranks = np.empty(len(order), np.int64)
    ranks[np.array(order, np.int64)] = np.arange(len(order))
    return narrowed(ranks)
