"""What a search returns. `deskfind search --json` prints the same records under the same names.

The records that are made for each hit are not frozen, as that takes four times as long.
"""

import os
from dataclasses import dataclass

from deskfind.query.tree import Hint
from deskfind.search.options import DocumentKey
from deskfind.search.parts import Part

INSIDE = " › "


@dataclass(slots=True, unsafe_hash=True)
class Snippet:
    """A passage of a hit, on one line."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()
    """What matched, as [start, end) in code points of `text`, in order."""
    page: int | None = None
    """The page, slide or sheet, from 1."""
    words: tuple[int, ...] = ()
    """For each mark, which of the results' `words` it is."""
    label: str = ""
    """The name of the sheet, or 'by meaning' for the passage closest to the query."""


@dataclass(slots=True, unsafe_hash=True)
class Explanation:
    """Why a hit scored as it did. The values of the parts add up to the score."""

    parts: tuple[Part, ...] = ()
    """Largest first."""


@dataclass(slots=True, unsafe_hash=True)
class Hit:
    """A file, or a member of one, that matches."""

    path: str
    inside: tuple[str, ...]
    score: float
    offline: bool
    snippets: tuple[Snippet, ...]
    explanation: Explanation
    kind: str
    """A value of the `type:` filter."""
    size: int
    date: float
    """In Unix seconds: when it last changed, or when a mail was sent."""
    locator: tuple[int, ...]
    """Tells apart members that have the same name."""

    @property
    def key(self) -> DocumentKey:
        """Names this document in any later search."""
        return self.path, self.locator

    @property
    def name(self) -> str:
        """The name of the member, or else of the file."""
        return self.inside[-1] if self.inside else os.path.basename(self.path)

    @property
    def location(self) -> str:
        """The path and the members on the way, as `mail.mbox › Re: lease › scan.pdf`."""
        return INSIDE.join((self.path, *self.inside))


@dataclass(frozen=True, slots=True)
class Word:
    """A word, phrase or nearness of the query. Each has its own bar and colour."""

    text: str
    origin: str = ""
    """Why it is in the query, if the user did not type it."""


@dataclass(frozen=True, slots=True)
class Clause:
    """A piece of the Boolean expression, and whether one document meets it."""

    text: str
    """A leaf in plain words, or a heading such as 'any of' for the children."""
    met: bool
    reading: str
    """The whole clause in plain words."""
    children: tuple["Clause", ...] = ()


@dataclass(frozen=True, slots=True)
class Count:
    """How many hits there would be with a filter of this value."""

    value: str
    count: int


@dataclass(frozen=True, slots=True)
class Results:
    """The answer to a search."""

    total: int
    """The exact number of hits, however many are in `hits`."""
    reading: str
    hints: tuple[Hint, ...]
    hits: list[Hit]
    words: tuple[Word, ...] = ()
    model: str = ""
    spelling: str = ""
    """With no hits: the query with its unknown words respelled from the index."""
    partial: tuple[Hit, ...] = ()
    """With no hits: files that have some of the plain words."""
