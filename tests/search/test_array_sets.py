"""Each strategy that the array operations choose by size gives what plain Python does."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from deskfind.arrays import is_among, largest, summed
from deskfind.index.columns import Packed, PackedWriter
from deskfind.index.sections import SectionFile
from deskfind.search.doc_sets import both, either, shared, without

SIZES = (0, 1, 40, 900, 20_000)


@pytest.mark.parametrize("limit", [30_000, 3_000_000])
def test_sets_of_documents(limit):
    rng = np.random.default_rng(limit)
    sets = [np.sort(rng.choice(limit, size, replace=False)) for size in SIZES]
    sets += [sets[-1][::2], np.union1d(sets[-1], sets[2])]
    for first, second in product(sets, repeat=2):
        a, b = set(first.tolist()), set(second.tolist())
        assert both(first, second).tolist() == sorted(a & b)
        assert either([first, second, first[:3]]).tolist() == sorted(a | b)
        assert without(first, second).tolist() == sorted(a - b)
        here, there = shared(first, second)
        assert first[here].tolist() == second[there].tolist() == sorted(a & b)
        assert first[is_among(first, second[::-1].copy())].tolist() == sorted(a & b)


@pytest.mark.parametrize("limit", [100, 300_000, 1 << 25])
@pytest.mark.parametrize("most", [255, 65_535, 1 << 24])
def test_sums_by_key(limit, most):
    rng = np.random.default_rng(most)
    keys = rng.choice(np.append(rng.integers(limit, size=99), limit - 1), 2000)
    counts = rng.integers(1, most, 2000, np.min_scalar_type(most), endpoint=True)
    expected = Counter()
    for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
        expected[key] += count
    found = (array.tolist() for array in summed(keys, counts, limit))
    assert list(zip(*found, strict=True)) == sorted(expected.items())


@pytest.mark.parametrize("size", SIZES[1:])
@pytest.mark.parametrize("kinds", [1, 50, 10**9])
def test_the_largest_come_with_their_ties(size, kinds):
    values = np.random.default_rng(size).integers(kinds, size=size)
    for count in (1, 20, 3000):
        last = sorted(values, reverse=True)[:count][-1]
        assert largest(values, count).tolist() == np.flatnonzero(values >= last).tolist()


def test_packed_numbers_come_back_by_range_and_by_index():
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.integers(most, size=5000) for most in (256, 2**16, 9, 2**32, 300)])
    writer = PackedWriter("numbers")
    writer.add(values)
    packed = Packed(SectionFile.in_memory(writer.sections()), "numbers")
    for size in (1, 2, 6, 40, 4000) * 10:
        indices = np.sort(rng.choice(len(values), size, replace=False))
        start, stop = int(indices[0]), int(indices[-1]) + 1
        assert packed.take(indices).tolist() == values[indices].tolist()
        assert packed.slice(start, stop).tolist() == values[start:stop].tolist()
        assert packed.gather(indices, indices + 1).tolist() == values[indices].tolist()
