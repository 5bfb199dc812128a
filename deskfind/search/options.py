"""Everything besides the query's text that decides what a search finds, and in what order."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from deskfind.errors import QueryError
from deskfind.storage.settings import MODELS

SORTS = ("relevance", "date", "name", "size", "path")
MATCHES = ("all", "any")

DocumentKey = tuple[str, tuple[int, ...]]
"""A path and a locator, as `Hit.key` gives them."""


class Weights(NamedTuple):
    """What each part of the `standard` model counts for."""

    body: float = 1.0
    name: float = 1.5
    title: float = 0.2
    folder: float = 0.3
    exact: float = 1.5
    nearness: float = 0.2
    links: float = 0.5


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `Library.search` and `Library.rank`."""

    model: str | None = None
    """None for the user's default."""
    match: str = "all"
    k1: float = 1.2
    b: float = 0.75
    weights: Weights = Weights()  # noqa: RUF009
    sort: str = "relevance"
    filters: tuple[tuple[str, str], ...] = ()
    """More filters, each a name and a value as in the query language: `("type", "pdf")`."""
    unfinished: bool = False
    """The user is still typing, so the last plain word also matches as a prefix."""
    relevant: tuple[DocumentKey, ...] = ()
    not_relevant: tuple[DocumentKey, ...] = ()
    """Documents that the user has marked, by which the words are weighted anew."""
    like: DocumentKey | None = None
    """Finds documents like this one, by adding its most telling words."""
    added: tuple[str, ...] = ()
    """More words, any of which may stand in for the query's plain words."""
    without: tuple[str, ...] = ()
    """Synonyms and words from `like` that the user has removed."""
    rerank: bool | None = None
    """Whether a cross-encoder rescores the top hits. None for the user's setting."""

    def __post_init__(self) -> None:
        for name, choices in (("model", MODELS), ("match", MATCHES), ("sort", SORTS)):
            value = getattr(self, name)
            if value not in choices and not (name == "model" and value is None):
                raise QueryError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        if not 0 <= self.b <= 1:
            raise QueryError(f"b must be from 0 to 1, not {self.b}.")
        if not all(0 <= number < math.inf for number in (self.k1, *self.weights)):
            raise QueryError("k1 and the weights must be numbers of 0 or more.")
