"""Picks the vectors worth an exact comparison by their signs alone, a bit for each dimension."""

import numpy as np

from deskfind.arrays import Array

_ROWS_PER_PASS = 1 << 15
_SAMPLE_STEP = 16


def sign_bits(vectors: Array) -> Array:
    """For vectors given as rows: a row of uint64 for every 64 dimensions, with a column each."""
    bits = np.packbits(vectors > 0, axis=1)
    return np.ascontiguousarray(np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view("<u8").T)


def disagreements(signs: Array, vector: Array) -> Array:
    """How often each column differs in sign from the vector, where that is large (uint16).

    Leaving out the vector's small dimensions predicts the cosine better than counting all.
    """
    sizes = np.abs(vector)
    own, counted = sign_bits(np.array([vector, sizes >= np.median(sizes)])).T
    result = np.zeros(signs.shape[1], np.uint16)
    for start in range(0, len(result), _ROWS_PER_PASS):
        some = slice(start, start + _ROWS_PER_PASS)
        for row, word, mask in zip(signs, own, counted, strict=True):
            differing = row[some] ^ word
            differing &= mask
            result[some] += np.bitwise_count(differing)
    return result


def fewest(disagreeing: Array, count: int) -> Array:
    """The indices of at least about `count` of the smallest values, ascending."""
    sample = np.sort(disagreeing[::_SAMPLE_STEP])
    chosen: Array = (disagreeing <= sample[count // _SAMPLE_STEP]).nonzero()[0]
    return chosen
