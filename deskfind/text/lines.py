"""Searches a block of newline-ended lines, such as all file names, without splitting it."""

import fnmatch
import re

import numpy as np

from deskfind.arrays import Array, run_starts

WILDCARDS = re.compile(r"[*?]")


def lines_containing(block: Array, bounds: Array, needle: bytes) -> Array:
    """The numbers of the lines that hold `needle` (int64, ascending).

    `block` is uint8, and `bounds` has the start of each line and then the end of the last.
    """
    if not needle:
        return np.arange(len(bounds) - 1)
    last = len(needle) - 1
    middle = last // 2
    room = max(len(block) - last, 0)
    possible = block[:room] == needle[0]
    for index in {middle, last} - {0}:
        possible &= block[index : room + index] == needle[index]
    if last <= 2 and np.count_nonzero(possible) * 4 > len(bounds):
        possible = np.append(possible, np.zeros(last, np.bool_))
        return np.logical_or.reduceat(possible, bounds[:-1]).nonzero()[0]
    places = possible.nonzero()[0]
    for index in set(range(last)) - {0, middle}:
        places = places[block[index:].take(places) == needle[index]]
    lines: Array = bounds.searchsorted(places.astype(bounds.dtype), "right") - 1
    return lines.take(run_starts(lines))


def lines_matching(block: Array, bounds: Array, pattern: str) -> Array:
    """The numbers of the lines that a pattern with `*` and `?` matches from end to end."""
    pieces = WILDCARDS.split(pattern + "\n")
    needle = max(pieces, key=len)
    if pattern + "\n" == f"*{needle}":
        return _lines_ending(block, bounds, needle.encode())
    lines = lines_containing(block, bounds, needle.encode())
    if pattern == f"*{needle}*":
        return lines
    matches = re.compile(fnmatch.translate(pattern.replace("[", "[[]"))).match
    data = block.data
    ranges = zip(bounds.take(lines).tolist(), bounds.take(lines + 1).tolist(), strict=True)
    verdicts = [bool(matches(str(data[start : stop - 1], "utf-8"))) for start, stop in ranges]
    return lines[np.array(verdicts, np.bool_)]


def _lines_ending(block: Array, bounds: Array, ending: bytes) -> Array:
    """`ending` has the newline. A shorter line fails on the newline before it, if it has one."""
    ends = bounds[1:].astype(np.int64)
    matches = ends >= len(ending)
    for back in range(2, len(ending) + 1):
        if back > 4 and not matches.any():
            break
        matches &= block.take(ends - back, mode="clip") == ending[-back]
    return matches.nonzero()[0]
