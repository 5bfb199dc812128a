"""Compares the models on the user's own files, by the grades that the user has given."""

from collections import defaultdict
from collections.abc import Hashable

from deskfind.evaluation.comparison import Comparison, Run, Topic, Trial, compare, usual_models
from deskfind.library.library import Library
from deskfind.search.options import Options
from deskfind.search.ranking import Ranking
from deskfind.storage.grades import Grade


def compare_models(library: Library, trial: Trial | None = None) -> Comparison:
    """Counts the queries for which a file that is still indexed has been graded relevant."""
    settings = library.settings
    models = usual_models(meaning=settings.meaning, rerank=settings.meaning and settings.rerank)
    chosen = trial or Trial(models)
    return library.repairing(lambda: compare(library, _topics(library), chosen, _run_of))


def _topics(library: Library) -> list[Topic]:
    snapshot = library.snapshot()
    by_query: dict[str, list[Grade]] = defaultdict(list)
    for grade in library.grades.all():
        if snapshot.find(grade.path) is not None:
            by_query[grade.query].append(grade)
    return [
        _topic(library, query, grades)
        for query, grades in by_query.items()
        if any(grade.grade > 0 for grade in grades)
    ]


def _topic(library: Library, query: str, grades: list[Grade]) -> Topic:
    """The query needs all its words, as when typed, unless a relevant file has only some."""
    strict = library.rank(query, Options("boolean", rerank=False))
    relevant = (strict.snapshot.of_files([grade.path]) for grade in grades if grade.grade > 0)
    match = "all" if all(docs.take(strict.docs).any() for docs in relevant) else "any"
    return Topic(query, query, match, {(g.path, g.inside): g.grade for g in grades})


def _run_of(ranking: Ranking, depth: int) -> Run:
    # Members of one name share a grade, which must count once.
    scores: dict[Hashable, float] = {}
    for hit in ranking.hits(0, depth, snippets=False):
        scores.setdefault((hit.path, hit.inside), hit.score)
    return list(scores.items())
