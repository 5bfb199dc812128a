"""The ranking models. Each gives the parts whose sum is the score."""

from collections.abc import Callable

from deskfind.index.inversion import Field
from deskfind.search.classic import cosine, tfidf
from deskfind.search.fusion import hybrid, meaning
from deskfind.search.parts import Contribution
from deskfind.search.scoring import Scoring, unit_parts
from deskfind.search.standard import standard
from deskfind.search.units import Unit


def bm25(scoring: Scoring) -> list[Contribution]:
    """Textbook BM25 on the body."""
    return [part for unit in scoring.units for part in unit_parts(scoring, unit, _bm25_unit)]


def _bm25_unit(scoring: Scoring, unit: Unit, widest: bool) -> list[Contribution]:
    postings = unit.postings(Field.BODY, widest)
    if not len(postings.docs):
        return []
    basis = scoring.basis(Field.BODY, postings, unit.weight)
    return [scoring.bm25(unit.label, "body", unit.index, Field.BODY, postings, basis)]


def boolean(scoring: Scoring) -> list[Contribution]:
    """No score, which leaves the hits in path order."""
    return []


MODELS: dict[str, Callable[[Scoring], list[Contribution]]] = {
    "standard": standard,
    "bm25": bm25,
    "tfidf": tfidf,
    "cosine": cosine,
    "boolean": boolean,
    "meaning": meaning,
    "hybrid": hybrid,
}
