"""Cuts snippets out of stored text, for many hits at once."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, distinct, spread
from deskfind.index.inversion import Field
from deskfind.index.record import ANCHOR_STEP
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot
from deskfind.search.doc_sets import without
from deskfind.search.marking import Excerpts, Matches, character_offsets, matches_in
from deskfind.search.occurrences import POSITION_BITS, POSITION_MASK
from deskfind.search.records import Snippet
from deskfind.search.units import Unit
from deskfind.search.windows import MARGIN, WINDOW, best_windows

MOST_SNIPPETS = 3
_LONGEST = 600
"""Characters. Only a long run of something other than words makes a snippet reach it."""
_BLANKS = bytes(32 if code <= 32 or code == 127 else code for code in range(256))
_OPENING, _CLOSING = frozenset("([\"'“‘_$€£#@¿¡"), frozenset(")]\"'”’_%.,;:!?。")
_Mark = tuple[int, int, int]


class _Stretches(NamedTuple):
    """The positions that each snippet shows, as in `Spans`, and the matches among them."""

    lows: Array
    highs: Array
    mark_counts: Array
    marks: Array
    """Indices of matches, snippet after snippet."""


def snippets_for(
    snapshot: Snapshot, units: Sequence[Unit], docs: Array
) -> dict[int, list[Snippet]]:
    """The snippets of ascending documents, best first; the opening where the body has no match."""
    matches, lengths = matches_in(units, Field.BODY, docs), snapshot.statistics(Field.BODY).lengths
    opens = best_windows(snapshot, units, matches, MOST_SNIPPETS)
    unmatched = without(docs[lengths.take(docs) > 0], distinct(opens >> POSITION_BITS))
    opens = np.concatenate((opens, unmatched << POSITION_BITS))
    if not len(opens):
        return {}
    order = opens.argsort()
    cut = _cut(snapshot, matches, opens.take(order))
    snippets: dict[int, list[Snippet]] = {}
    for doc, index in zip((opens >> POSITION_BITS).tolist(), order.argsort().tolist(), strict=True):
        snippets.setdefault(doc, []).append(cut[index])
    return snippets


def _stretches(matches: Matches, opens: Array, ends: Array) -> _Stretches:
    lows = np.maximum(opens - MARGIN, opens & ~POSITION_MASK)
    highs = np.minimum(opens + WINDOW + MARGIN, ends)
    if (highs[:-1] > lows[1:]).any():
        # Two snippets of a document never show the same word.
        highs[:-1] = np.where(
            highs[:-1] > opens[1:], np.maximum(lows[1:], opens[:-1] + 1), highs[:-1]
        )
        lows[1:] = np.maximum(lows[1:], highs[:-1])
    firsts, lasts = matches.stops.searchsorted(lows, "right"), matches.starts.searchsorted(highs)
    # A match that crosses an edge is shown whole.
    marked = (firsts < lasts).nonzero()[0]
    lows[marked] = np.minimum(lows.take(marked), matches.starts.take(firsts.take(marked)))
    highs[marked] = np.maximum(highs.take(marked), matches.stops.take(lasts.take(marked) - 1))
    return _Stretches(lows, highs, lasts - firsts, spread(firsts, lasts))


def _cut(snapshot: Snapshot, matches: Matches, opens: Array) -> list[Snippet]:
    """The snippet of each window, given by where it opens, in ascending order."""
    docs, each = opens >> POSITION_BITS, np.arange(len(opens))
    ends = (docs << POSITION_BITS) + snapshot.statistics(Field.BODY).lengths.take(docs)
    lows, highs, mark_counts, marks = _stretches(matches, opens, ends)
    places = [snapshot.locate(doc) for doc in docs.tolist()]
    excerpts, text_starts = _read(places, lows & POSITION_MASK, highs & POSITION_MASK)

    owners, bounds = each.repeat(mark_counts), excerpts.bounds
    edges = [
        np.where(lows & POSITION_MASK, excerpts.starts(each, lows & POSITION_MASK), bounds[:-1]),
        np.where(highs < ends, excerpts.stops(each, (highs & POSITION_MASK) - 1), bounds[1:] - 1),
        excerpts.starts(owners, matches.starts.take(marks) & POSITION_MASK),
        excerpts.stops(owners, (matches.stops.take(marks) & POSITION_MASK) - 1),
    ]
    text, (begins, finishes, *mark_edges) = _on_one_line(excerpts.text, edges)
    all_marks = list(zip(*mark_edges, matches.words.take(marks).tolist(), strict=True))
    offsets = excerpts.starts(each, opens & POSITION_MASK) - bounds[:-1] + text_starts

    snippets, at = [], 0
    for place, begin, finish, offset, count in zip(
        places, begins, finishes, offsets.tolist(), mark_counts.tolist(), strict=True
    ):
        snippets.append(
            _snippet(text, begin, finish, all_marks[at : at + count], _page(*place, offset))
        )
        at += count
    return snippets


def _read(
    places: list[tuple[Segment, int]], lows: Array, highs: Array
) -> tuple[Excerpts, list[int]]:
    """The text between the anchors around each range of positions, and its offset."""
    firsts, lasts = lows // ANCHOR_STEP, -(-highs // ANCHOR_STEP)
    pieces, starts = [], []
    for (segment, doc), first, last in zip(places, firsts.tolist(), lasts.tolist(), strict=True):
        anchors = segment.ragged["anchors"].view(doc)
        starts.append(anchors[first] if first else 0)
        pieces.append(segment.text(doc, starts[-1], anchors[last]))
    return Excerpts(pieces, firsts * ANCHOR_STEP), starts


def _page(segment: Segment, doc: int, offset: int) -> tuple[int | None, str]:
    """The page that holds a byte offset, and its name if it is a sheet."""
    page = bisect_right(segment.ragged["pages"].view(doc), offset)
    sheets = segment.details(doc).get("sheets") if page else None
    return page or None, sheets[page - 1] if sheets else ""


def _snippet(
    text: str, begin: int, end: int, marks: list[_Mark], page: tuple[int | None, str]
) -> Snippet:
    # Punctuation that touches the first or the last word comes along.
    while begin and text[begin - 1] in _OPENING:
        begin -= 1
    if begin and text[begin - 1] != " " and marks:  # The tail of a compound reads badly.
        begin = max(begin, text.find(" ", begin, marks[0][0]))
    while text[end : end + 1] in _CLOSING:
        end += 1
    if end - begin > _LONGEST:
        begin = max(begin, marks[0][0] - _LONGEST // 6) if marks else begin
        end = min(end, max(begin + _LONGEST, marks[0][1] if marks else 0))
        marks = [mark for mark in marks if mark[1] <= end]
    begin += text[begin : begin + 1] == " "
    ranges = tuple([(start - begin, stop - begin) for start, stop, _ in marks])
    return Snippet(text[begin:end].rstrip(), ranges, page[0], tuple([m[2] for m in marks]), page[1])


def _on_one_line(text: bytes, byte_offsets: list[Array]) -> tuple[str, list[list[int]]]:
    """The text with each run of blanks as one space, and the offsets as code points in that."""
    data = np.frombuffer(text.translate(_BLANKS), np.uint8)
    is_blank = data == 32
    is_repeat = np.zeros(len(data), np.bool_)
    np.logical_and(is_blank[1:], is_blank[:-1], out=is_repeat[1:])
    line, repeats = data[~is_repeat].tobytes(), is_repeat.nonzero()[0]
    moved = np.concatenate(byte_offsets)
    moved = character_offsets(line, moved - repeats.searchsorted(moved)).tolist()
    lists, at = [], 0
    for given in byte_offsets:
        lists.append(moved[at : at + len(given)])
        at += len(given)
    return line.decode(), lists
