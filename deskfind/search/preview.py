"""A hit's stored text with every match marked, a section or a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array
from deskfind.index.inversion import Field
from deskfind.index.record import ANCHOR_STEP
from deskfind.index.snapshot import Snapshot
from deskfind.meaning.passages import passages_from
from deskfind.search.marking import Excerpts, Matches, character_offsets, matches_in
from deskfind.search.occurrences import POSITION_MASK
from deskfind.search.units import Unit
from deskfind.search.windows import best_windows
from deskfind.text.splitting import split

SECTION_BYTES = 32 << 10
_LINE_SEARCH = 2048
_PARAGRAPH_LEAD = 300


class Mark(NamedTuple):
    """A match, as [start, end) in code points of a passage."""

    start: int
    end: int
    word: int
    """Which of the results' `words` it is."""
    number: int
    """Its number among the document's matches, from 0."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a document's text."""

    text: str
    marks: tuple[Mark, ...]
    pages: tuple[tuple[int, int], ...]
    """For each page that starts in it: the offset in code points, and the page's number from 1."""


class Preview:
    """The cost of a passage does not grow with the document. Offline files have one too."""

    def __init__(
        self, snapshot: Snapshot, units: Sequence[Unit], doc: int, closest: Sequence[int] = ()
    ) -> None:
        """`closest` is the byte range of a passage that is the one match if no word is."""
        self._segment, self._doc = snapshot.locate(doc)
        self._anchors = self._segment.ragged["anchors"].row(self._doc)
        self._page_starts = self._segment.ragged["pages"].row(self._doc).astype(np.int64)
        self._size = int(self._anchors[-1])
        self._matches = matches_in(units, Field.BODY, np.array([doc]))
        opening = best_windows(snapshot, units, self._matches, 1)
        self.best_match = int(self._matches.starts.searchsorted(opening).sum())
        """The number of the match that the first snippet opens with."""
        if closest and not len(opening):
            first, end = map(self._position_at, closest)
            self._matches = Matches(
                *(np.array([n][: first < end], np.int64) for n in (first, end, 0))
            )
        self._starts = self._matches.starts & POSITION_MASK
        details = self._segment.details(self._doc)
        self.fields: dict[str, str] = details.get("fields", {})
        """Any of title, author, from, to and subject."""
        self.sheets: list[str] = details.get("sheets", [])
        self.page_count = len(self._page_starts)
        self.section_count = -(-self._size // SECTION_BYTES)
        self.match_count = len(self._starts)

    def section(self, index: int) -> Passage:
        """One of the `section_count` stretches, of about 32 KB, that make up the text."""
        return self.passage(self._section_start(index), self._section_start(index + 1))

    def page(self, number: int) -> Passage:
        """One page, slide or sheet, counted from 1."""
        bounds = [*self._page_starts[number - 1 : number + 1].tolist(), self._size]
        return self.passage(bounds[0], bounds[1])

    def section_of(self, match: int) -> int:
        """The index of the section in which a match starts."""
        offset = self._offset_of(match)
        index = offset // SECTION_BYTES
        return index - (offset < self._section_start(index))

    def page_of(self, match: int) -> int | None:
        """The number of the page on which a match starts, if there are pages."""
        return self.page_at(self._offset_of(match))

    def page_at(self, offset: int) -> int | None:
        """The number of the page that holds a byte offset, if there are pages."""
        return int(self._page_starts.searchsorted(offset, "right")) or None

    def around_best_match(self) -> tuple[int, int]:
        """The byte range of about a paragraph at the best match, or else at the opening."""
        offset = self._offset_of(self.best_match) if self.match_count else 0
        page = self.page_at(offset)
        floor = int(self._page_starts[page - 1]) if page else 0
        start = max(offset - _PARAGRAPH_LEAD, floor)
        if start > floor:
            before = self._segment.text(self._doc, start, offset)
            breaks = (
                before.find(mark) + len(mark) for mark in (b"\n", b". ", b" ") if mark in before
            )
            start += next(breaks, len(before))
        return start, start + len(next(passages_from(self._segment, self._doc, start))[1])

    def _section_start(self, index: int) -> int:
        """Just after a line end where one is near, and always between characters."""
        start = index * SECTION_BYTES
        if not 0 < start < self._size:
            return min(start, self._size)
        ahead = self._segment.text(self._doc, start, start + _LINE_SEARCH)
        cut = ahead.find(b"\n") + 1 or ahead.find(b" ") + 1
        return start + (
            cut or next((i for i, byte in enumerate(ahead) if byte & 0xC0 != 0x80), len(ahead))
        )

    def _offset_of(self, match: int) -> int:
        position = self._starts[match : match + 1]
        anchor = int(position[0]) // ANCHOR_STEP
        excerpts, start = self._excerpts(anchor, anchor + 1)
        return start + int(excerpts.starts(np.zeros(1, np.int64), position)[0])

    def _position_at(self, offset: int) -> int:
        """The position of the first word that starts at or after a byte offset."""
        anchor = max(int(self._anchors[:-1].searchsorted(offset, "right")) - 1, 0)
        before = self._segment.text(self._doc, min(int(self._anchors[anchor]), offset), offset)
        return anchor * ANCHOR_STEP + len(split(before).starts)

    def _excerpts(self, first: int, last: int) -> tuple[Excerpts, int]:
        start = int(self._anchors[first]) if first else 0
        text = self._segment.text(self._doc, start, int(self._anchors[last]))
        return Excerpts([text], np.array([first * ANCHOR_STEP])), start

    def passage(self, start: int, stop: int) -> Passage:
        """The text between two byte offsets that lie between characters."""
        text = self._segment.text(self._doc, start, stop)
        first = max(int(self._anchors[:-1].searchsorted(start, "right")) - 1, 0)
        last = int(self._anchors[:-1].searchsorted(stop))
        low = max(int(self._starts.searchsorted(first * ANCHOR_STEP)) - 1, 0)
        numbers = np.arange(low, self._starts.searchsorted(last * ANCHOR_STEP))
        stops = self._matches.stops.take(numbers) & POSITION_MASK
        numbers, stops = numbers[stops > first * ANCHOR_STEP], stops[stops > first * ANCHOR_STEP]
        marks: list[Mark] = []
        if len(numbers):
            excerpts, origin = self._excerpts(first, last)
            piece = np.zeros(len(numbers), np.int64)
            begins = excerpts.starts(
                piece, np.maximum(self._starts.take(numbers), first * ANCHOR_STEP)
            )
            edges = (begins, excerpts.stops(piece, stops - 1))
            begins, ends = (
                character_offsets(text, np.clip(e + origin - start, 0, len(text))) for e in edges
            )
            rows = zip(
                *(a.tolist() for a in (begins, ends, self._matches.words.take(numbers), numbers)),
                strict=True,
            )
            marks = [Mark(*row) for row in rows if row[0] < row[1]]
        pages = np.arange(*self._page_starts.searchsorted([start, stop]))
        offsets = character_offsets(text, self._page_starts.take(pages) - start)
        return Passage(
            text.decode(),
            tuple(marks),
            tuple(zip(offsets.tolist(), (pages + 1).tolist(), strict=True)),
        )


def name_marks(units: Sequence[Unit], docs: Array, names: Sequence[str]) -> list[list[Mark]]:
    """What matched in the names of ascending documents. The names must be `readable`."""
    matches = matches_in(units, Field.NAME, docs)
    marks: list[list[Mark]] = [[] for _ in names]
    if len(matches.starts):
        excerpts = Excerpts([name.encode() for name in names], np.zeros(len(names), np.int64))
        owners = docs.searchsorted(matches.starts >> 32)
        origins = character_offsets(excerpts.text, excerpts.bounds).take(owners)
        edges = (
            excerpts.starts(owners, matches.starts & POSITION_MASK),
            excerpts.stops(owners, (matches.stops & POSITION_MASK) - 1),
        )
        begins, ends = (character_offsets(excerpts.text, edge) - origins for edge in edges)
        for owner, *row in zip(
            *(a.tolist() for a in (owners, begins, ends, matches.words)), strict=True
        ):
            marks[owner].append(Mark(row[0], row[1], row[2], len(marks[owner])))
    return marks
