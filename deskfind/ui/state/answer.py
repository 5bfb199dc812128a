"""A ranking with its first rows, made off the UI thread and ready to paint."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from deskfind import Library
from deskfind.search.browsing import Browser, Row
from deskfind.search.options import DocumentKey, Options
from deskfind.search.ranking import Ranking
from deskfind.storage.settings import Settings


class Cause(IntEnum):
    """Why a search was run, which decides what becomes of the selection."""

    REFRESH = 0
    """The index changed, or a slower model finished: selection and scroll position stay."""
    RERANK = 1
    """The user changed the weights: the selection stays, and is followed."""
    NEW = 2
    """Another question: the top hit is selected."""


class Place(NamedTuple):
    """Where the user is in the list."""

    selected: tuple[DocumentKey, ...] = ()
    is_chosen: bool = False
    """The user made the selection."""
    top_key: DocumentKey | None = None
    top: int = 0
    """The first visible row."""
    height: int = 10
    """How many rows can be seen."""


@dataclass(frozen=True, eq=False)
class Answer:
    """Only the BROWSE lane may call its browsers, or any method of their rankings."""

    text: str
    options: Options
    settings: Settings
    hits: Browser
    browser: Browser
    """What is listed: the hits, or if there are none, the files with some of the words."""
    cause: Cause
    row_count: int = 0
    best_score: float = 0
    rows: dict[int, Row] = field(default_factory=dict)
    selected: tuple[int, ...] = ()
    top: int = 0

    @property
    def ranking(self) -> Ranking:
        """The ranking of what is listed."""
        return self.browser.ranking

    @property
    def total(self) -> int:
        """The number of hits."""
        return self.hits.ranking.total

    def at(self, place: Place) -> "Answer":
        """Finds the place again in this ranking, and fetches the rows that will be seen there."""
        browser = self.browser
        if self.cause is Cause.NEW:
            place = Place(height=place.height)
        top = browser.row_of(place.top_key) if place.top and place.top_key else None
        top = max(0, min(place.top if top is None else top, browser.row_count - 1))
        rows = dict(enumerate(browser.rows(top, top + place.height), top))
        if place.is_chosen or self.cause is Cause.RERANK:
            found = (browser.row_of(key) for key in place.selected)
            selected = tuple(number for number in found if number is not None)
        else:
            # A selection that the user never made is not followed out of sight.
            in_sight = list(rows.items())[: place.height - 2]
            selected = tuple(number for number, row in in_sight if row.hit.key in place.selected)
        selected = selected or tuple(rows)[:1]
        for number in set(selected) - set(rows):
            rows[number] = browser.rows(number, number + 1)[0]
        count, best = browser.row_count, browser.ranking.best_score
        return replace(
            self, row_count=count, best_score=best, rows=rows, selected=selected, top=top
        )


def answer_to(library: Library, text: str, options: Options, cause: Cause) -> Answer:
    """Ranks. A new question is first answered by words alone, which is quick."""
    settings = library.settings
    options = by_words(options, settings) if cause is Cause.NEW else options
    hits = Browser(library.rank(text, options))
    some = None if hits.ranking.total else hits.ranking.with_some_words()
    return Answer(text, options, settings, hits, Browser(some) if some else hits, cause)


def by_words(options: Options, settings: Settings) -> Options:
    """The options less what needs a neural model."""
    if (options.model or settings.default_model) in ("hybrid", "meaning"):
        options = replace(options, model="standard")
    reranks = settings.rerank if options.rerank is None else options.rerank
    return replace(options, rerank=False) if reranks else options
