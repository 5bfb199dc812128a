"""Runs judged queries under each model, and sets the outcomes side by side."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from deskfind.errors import QueryError
from deskfind.evaluation.metrics import GAINS, Metrics, mean, measure
from deskfind.library.library import Library
from deskfind.query.parser import Query
from deskfind.search.options import Options
from deskfind.search.ranking import Ranking
from deskfind.storage.settings import MODELS

DEPTH = 1000
"""How far down a ranking is followed, as is usual at TREC."""
MEANING_MODELS = ("meaning", "hybrid")
RERANKED = "reranked"
"""`hybrid` with its top hits rescored."""

Run = Sequence[tuple[Hashable, float]]
"""The name and the score of each document down a ranking."""


class Topic(NamedTuple):
    """A query with its judgements."""

    name: str
    query: str | Query
    match: str
    grades: Mapping[Hashable, int]
    """By the document's name."""


@dataclass(frozen=True, slots=True)
class QueryScores:
    """How the models do on one query."""

    query: str
    ndcg: dict[str, float]
    """By model."""


@dataclass(frozen=True, slots=True)
class ModelScores:
    """How one model does over all queries."""

    model: str
    metrics: Metrics
    query_ms: float
    """The median time to the first k hits, without snippets."""
    wins: tuple[str, ...]
    """The queries on which it has the best nDCG, alone or not, while another model has less."""
    losses: tuple[str, ...]
    """The queries on which another model has a better nDCG."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """The models' quality on one index. With no query to judge by, both tuples are empty."""

    k: int
    gain: str
    documents: int
    index_size: int
    """In bytes."""
    models: tuple[ModelScores, ...]
    queries: tuple[QueryScores, ...]


@dataclass(frozen=True, slots=True)
class Trial:
    """What is to be compared, and how it is measured."""

    models: tuple[str, ...]
    k: int = 10
    gain: str = "linear"

    def __post_init__(self) -> None:
        if self.k < 1:
            raise QueryError(f"k must be 1 or more, not {self.k}.")
        if self.gain not in GAINS:
            raise QueryError(f"gain must be one of {', '.join(GAINS)}, not {self.gain!r}.")

    @property
    def needs_meaning(self) -> bool:
        """Whether the documents must be embedded."""
        return not {*MEANING_MODELS, RERANKED}.isdisjoint(self.models)


def usual_models(*, meaning: bool = False, rerank: bool = False) -> tuple[str, ...]:
    """The models that rank by words, and those others that are asked for."""
    models = [model for model in MODELS if meaning or model not in MEANING_MODELS]
    return (*models, *[RERANKED] * rerank)


def compare(
    library: Library,
    topics: Sequence[Topic],
    trial: Trial,
    run_of: Callable[[Ranking, int], Run],
    record: Callable[[str, Topic, Run], None] = lambda model, topic, run: None,
) -> Comparison:
    """`run_of` names a ranking's first documents as the topics do. `record` sees every run."""
    measured: dict[str, list[Metrics]] = {model: [] for model in trial.models if topics}
    seconds: dict[str, list[float]] = {model: [] for model in measured}
    for model, metrics in measured.items():
        for topic in topics:
            is_reranked = model == RERANKED
            options = Options("hybrid" if is_reranked else model, topic.match, rerank=is_reranked)
            start = time.perf_counter()
            ranking = library.rank(topic.query, options)
            ranking.order(trial.k)
            seconds[model].append(time.perf_counter() - start)
            record(model, topic, run := run_of(ranking, max(DEPTH, trial.k)))
            ranked = [topic.grades.get(name) for name, _ in run]
            metrics.append(measure(ranked, topic.grades.values(), trial.k, trial.gain))

    queries = tuple(
        QueryScores(topic.name, {model: own[index].ndcg for model, own in measured.items()})
        for index, topic in enumerate(topics)
    )
    models = tuple(
        ModelScores(model, mean(own), 1000 * median(seconds[model]), *_outcomes(model, queries))
        for model, own in measured.items()
    )
    status = library.status(most_problems=0)
    return Comparison(trial.k, trial.gain, status.documents, status.index_size, models, queries)


def _outcomes(
    model: str, queries: Sequence[QueryScores]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    wins, losses = [], []
    for scores in queries:
        if scores.ndcg[model] < max(scores.ndcg.values()):
            losses.append(scores.query)
        elif scores.ndcg[model] > min(scores.ndcg.values()):
            wins.append(scores.query)
    return tuple(wins), tuple(losses)
