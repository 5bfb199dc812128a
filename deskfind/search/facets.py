"""Counts hits by kind, size, date and folder, for browsing by pointing."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from deskfind.arrays import Array
from deskfind.extract.kinds import Kind
from deskfind.index.snapshot import Snapshot
from deskfind.query.filters import make_filter
from deskfind.query.tree import Filter
from deskfind.search.folders import FolderCounts
from deskfind.search.records import Count

SIZES = ("<10kb", "10kb..102399", "100kb..1048575", "1mb..10485759", ">=10mb")
"""Values of the `size:` filter that share out all sizes."""
_MOST_YEARS = 30
_FEW_RANGES = 16


def kind_counts(snapshot: Snapshot, docs: Array) -> list[Count]:
    """The kinds that occur, commonest first."""
    counts = np.bincount(snapshot.values("kind", docs)).tolist()
    found = [Count(Kind(kind).name.lower(), count) for kind, count in enumerate(counts) if count]
    return sorted(found, key=lambda entry: -entry.count)


def size_counts(snapshot: Snapshot, docs: Array) -> list[Count]:
    """One count for each of SIZES."""
    return _range_counts(snapshot.values("size", docs).astype(np.float64), "size", SIZES)


def date_counts(snapshot: Snapshot, docs: Array, within: str) -> list[Count]:
    """Counts by year, or by month where the hits span three years at most or `within` is a year.

    The oldest years share one count, and so do the years to come.
    """
    if not len(docs):
        return []
    dates = snapshot.values("date", docs)
    if within[:4].isdecimal() and ".." not in within:
        return _range_counts(dates, "date", [f"{within[:4]}-{m:02}" for m in range(1, 13)])
    this_year = date.today().year
    bounds = np.clip([dates.min(), dates.max()], 86_400, time.time() + 366 * 86_400)
    first, last = (date.fromtimestamp(bound) for bound in bounds)
    if last.year - first.year < 3 and first.year > 1970 and last.year <= this_year:
        months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
        return _range_counts(dates, "date", [f"{m // 12}-{m % 12 + 1:02}" for m in months])
    years = range(max(first.year, last.year - _MOST_YEARS), last.year + 1)
    values = [str(year) for year in years]
    if first.year < years.start or first.year == 1970:
        values[0] = f"<={values[0]}"
    if last.year > this_year:
        values[-1] = f">={last.year}"
    return _range_counts(dates, "date", values)


def _range_counts(numbers: Array, name: str, values: Sequence[str]) -> list[Count]:
    """The values are adjoining ranges in ascending order."""
    ranges = [node for value in values if isinstance(node := make_filter(name, value), Filter)]
    edges = (*(node.low for node in ranges), ranges[-1].high)
    if len(edges) > _FEW_RANGES:
        counts = np.diff(np.sort(numbers).searchsorted(edges))
    else:
        counts = np.diff([np.count_nonzero(numbers < edge) for edge in edges])
    return [Count(value, count) for value, count in zip(values, counts.tolist(), strict=True)]


@dataclass(frozen=True, slots=True)
class Facets:
    """Each list leaves out the chosen filters of its own name, so the other choices still show."""

    kinds: list[Count]
    sizes: list[Count]
    dates: list[Count]
    folders: FolderCounts
