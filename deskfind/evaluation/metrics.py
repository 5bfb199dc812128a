"""The measures of a ranking's quality, as trec_eval defines them."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import astuple, dataclass
from statistics import fmean

GAINS: dict[str, Callable[[int], float]] = {
    "linear": float,
    "exponential": lambda grade: 2.0**grade - 1,
}
"""What a document of a grade is worth to nDCG. trec_eval's is the linear one."""


@dataclass(frozen=True, slots=True)
class Metrics:
    """For one query or the mean over many, each from 0 to 1."""

    ndcg: float = 0.0
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0
    mrr: float = 0.0
    map: float = 0.0
    """This and `mrr` are over the whole ranking, the others over its first k."""
    hole_rate: float = 0.0
    """The share of the first k places that hold a document with no judgement."""


def measure(
    ranked: Sequence[int | None], judged: Collection[int], k: int, gain: str = "linear"
) -> Metrics:
    """`ranked` has the grade at each place, or None; `judged` has every grade for the query."""
    grades = [max(grade or 0, 0) for grade in ranked]
    relevant = sorted((grade for grade in judged if grade > 0), reverse=True)
    hole_rate = ranked[:k].count(None) / k
    ranks = [rank for rank, grade in enumerate(grades, 1) if grade]
    if not ranks:
        return Metrics(hole_rate=hole_rate)
    found = sum(rank <= k for rank in ranks)
    return Metrics(
        ndcg=dcg(grades[:k], gain) / dcg(relevant[:k], gain),
        precision=found / k,
        recall=found / len(relevant),
        f1=2 * found / (k + len(relevant)),
        mrr=1 / ranks[0],
        map=sum(count / rank for count, rank in enumerate(ranks, 1)) / len(relevant),
        hole_rate=hole_rate,
    )


def dcg(grades: Iterable[int], gain: str) -> float:
    """The discounted cumulative gain of the grades down a ranking."""
    return sum(GAINS[gain](grade) / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))


def mean(measured: Iterable[Metrics]) -> Metrics:
    """Every query counts the same."""
    return Metrics(*map(fmean, zip(*map(astuple, measured), strict=True)))
