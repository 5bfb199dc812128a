"""Chooses the stretches of each document that best cover the query."""

from collections.abc import Sequence

import numpy as np

from deskfind.arrays import NONE, Array, joined, run_lengths, run_starts
from deskfind.index.inversion import Field
from deskfind.index.snapshot import Snapshot
from deskfind.search import formulas
from deskfind.search.marking import Matches
from deskfind.search.occurrences import POSITION_BITS
from deskfind.search.units import Unit

WINDOW = 22
"""Matches that start within this many words of each other can share a snippet."""
MARGIN = 5
"""The words shown before a window, and after it."""
_MOST_REPEATS = 8


def best_windows(snapshot: Snapshot, units: Sequence[Unit], matches: Matches, most: int) -> Array:
    """The match that opens each document's best window, then those that add words it lacks."""
    files = snapshot.statistics(Field.BODY).files
    worth = np.zeros(units[-1].index + 1 if units else 0, np.int64)
    for unit in units:
        rarity = formulas.rarity(files, len(unit.postings(Field.BODY, True).docs))
        # Whole numbers add up exactly, and any word is worth more than repeats of another.
        worth[unit.index] = int(1024 * rarity) + _MOST_REPEATS + 1

    starts, words, chosen = matches.starts, matches.words, [NONE]
    while len(starts) and len(chosen) <= most:
        firsts, indices = run_starts(starts >> POSITION_BITS), np.arange(len(starts))
        values = np.minimum(starts.searchsorted(starts + WINDOW) - indices, _MOST_REPEATS)
        if len(units) > 1:
            values += _coverage(starts, words, worth.take(words))
        best = np.maximum.reduceat(values << 32 | (len(starts) - indices), firsts)
        chosen.append(starts.take(len(starts) - (best & 0xFFFFFFFF)))
        if len(units) == 1:
            break
        owners = np.arange(len(firsts)).repeat(run_lengths(firsts, len(starts)))
        distances = starts - chosen[-1].take(owners)
        pairs, is_shown = owners * len(worth) + words, np.zeros(len(firsts) * len(worth), np.bool_)
        is_shown[pairs[(distances >= -MARGIN) & (distances < WINDOW + MARGIN)]] = True
        missing = ~is_shown.take(pairs)
        starts, words = starts[missing], words[missing]
    return joined(chosen)


def _coverage(starts: Array, words: Array, gains: Array) -> Array:
    """For the window that opens at each match: the worth of the distinct words in it.

    A match adds its worth to the windows that hold it and no earlier match of its word. Those
    are a run of windows, so a running sum of where each run starts and ends gives all totals.
    """
    by_word = np.sort(words << 32 | np.arange(len(words)))
    is_repeat = by_word[1:] >> 32 == by_word[:-1] >> 32
    by_word &= 0xFFFFFFFF
    first_window = starts.searchsorted(starts - WINDOW, "right")
    later = by_word[1:][is_repeat]
    first_window[later] = np.maximum(first_window.take(later), by_word[:-1][is_repeat] + 1)
    changes = np.bincount(first_window, gains, len(starts)).astype(np.int64)
    changes[1:] -= gains[:-1]
    return np.add.accumulate(changes)
