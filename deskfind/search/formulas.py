"""The scoring formulas. Each takes plain numbers or arrays, so scores and explanations share it."""

import math
from typing import TypeVar

from deskfind.arrays import Array

Number = TypeVar("Number", float, Array)

_COLLECTION_PRIOR = 10
"""The unmarked files count as this many marked ones, in judging what irrelevant files hold."""


def rarity(files: int, files_with: int) -> float:
    """BM25's idf."""
    return math.log(1 + (files - files_with + 0.5) / (files_with + 0.5))


def saturation(count: Number, words: Number, average_words: float, k1: float, b: float) -> Number:
    """BM25's factor for repetition and length together. It approaches k1 + 1."""
    damping = words * (k1 * b / average_words)
    damping += k1 * (1.0 - b)
    damping += count
    result = count * (k1 + 1.0)
    result /= damping
    return result


def repetition(count: Number, k1: float) -> Number:
    """What `saturation` is for a file of average length."""
    return count * (k1 + 1.0) / (count + float(k1))


def classic_rarity(files: int, files_with: int) -> float:
    """The idf of TF-IDF."""
    return math.log10(files / files_with)


def cosine(dot_product: Number, document_norm: Number, query_norm: float) -> Number:
    """The cosine of the angle between two vectors."""
    return dot_product / (document_norm * query_norm)


def feedback_rarity(
    files: int, files_with: int, relevant: tuple[int, int], irrelevant: tuple[int, int]
) -> float:
    """The Robertson–Spärck Jones weight; `rarity` itself where nothing is marked.

    Each pair is how many marked files have the word, and how many are marked.
    """
    in_relevant = (relevant[0] + 0.5) / (relevant[1] + 1)
    in_rest = (files_with - relevant[0] + 0.5) / (
        max(files - relevant[1], files_with - relevant[0]) + 1
    )
    in_rest = (irrelevant[0] + _COLLECTION_PRIOR * in_rest) / (irrelevant[1] + _COLLECTION_PRIOR)
    return math.log(1 + in_relevant / (1 - in_relevant) * (1 - in_rest) / in_rest)
