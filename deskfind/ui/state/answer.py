"""A ranking with its first rows, made off the UI thread and ready to paint."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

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
    """Only the BROWSE lane may call its browser, or any method of its ranking."""

    text: str
    options: Options
    settings: Settings
    browser: Browser
    cause: Cause
    row_count: int
    best_score: float
    rows: dict[int, Row]
    selected: tuple[int, ...]
    top: int
    is_partial: bool = False
    """These are not hits: they have only some of the words."""

    @property
    def ranking(self) -> Ranking:
        """The search."""
        return self.browser.ranking


def answer_at(
    text: str, options: Options, settings: Settings, browser: Browser, cause: Cause, place: Place
) -> Answer:
    """Finds the place again in a new ranking, and fetches the rows that will be seen there."""
    if cause is Cause.NEW:
        place = Place(height=place.height)
    top = browser.row_of(place.top_key) if place.top and place.top_key else None
    top = max(0, min(place.top if top is None else top, browser.row_count - 1))
    rows = dict(enumerate(browser.rows(top, top + place.height), top))
    if place.is_chosen or cause is Cause.RERANK:
        found = (browser.row_of(key) for key in place.selected)
        selected = tuple(number for number in found if number is not None)
    else:
        # A selection that the user never made is not followed out of sight.
        selected = tuple(number for number, row in rows.items() if row.hit.key in place.selected)
    selected = selected or tuple(rows)[:1]
    for number in set(selected) - set(rows):
        rows[number] = browser.rows(number, number + 1)[0]
    count, best = browser.row_count, browser.ranking.best_score
    return Answer(text, options, settings, browser, cause, count, best, rows, selected, top)
