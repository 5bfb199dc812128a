"""Chooses and cuts the passages that best cover the query, for many hits at once."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from deskfind.arrays import NONE, Array, joined, locate, run_lengths, run_starts, spread
from deskfind.index.inversion import Field
from deskfind.index.record import ANCHOR_STEP
from deskfind.index.snapshot import Snapshot
from deskfind.search import formulas
from deskfind.search.marking import Excerpts, Matches, character_offsets, matches_in
from deskfind.search.occurrences import POSITION_BITS, POSITION_MASK
from deskfind.search.records import Snippet
from deskfind.search.units import Unit

WINDOW = 22
"""Matches that start within this many words of each other can share a snippet."""
LEAD, TAIL = 5, 5
MOST_SNIPPETS = 3
_LONGEST = 600
"""Characters. Only a long run of something other than words makes a snippet reach it."""
_BLANKS = bytes(32 if code <= 32 or code == 127 else code for code in range(256))


def snippets_for(
    snapshot: Snapshot, units: Sequence[Unit], docs: Array
) -> dict[int, list[Snippet]]:
    """The snippets of ascending documents, best first; the opening where the body has no match."""
    matches = matches_in(units, Field.BODY, docs)
    opens = _best_windows(matches, _worth(snapshot, units), MOST_SNIPPETS)
    has_text = snapshot.statistics(Field.BODY).lengths.take(docs) > 0
    unmatched = docs[has_text & ~locate(matches.starts >> POSITION_BITS, docs)[0]]
    return passages(snapshot, matches, np.concatenate((opens, unmatched << POSITION_BITS)), WINDOW)


def best_window(snapshot: Snapshot, units: Sequence[Unit], matches: Matches) -> int:
    """The index of the match with which one document's first snippet opens."""
    return int(matches.starts.searchsorted(_best_windows(matches, _worth(snapshot, units), 1)[0]))


def _worth(snapshot: Snapshot, units: Sequence[Unit]) -> Array:
    """The rarity of each unit, by its index."""
    files = snapshot.statistics(Field.BODY).files
    worth = np.zeros(units[-1].index + 1 if units else 0)
    for unit in units:
        worth[unit.index] = formulas.rarity(files, len(unit.postings(Field.BODY, True).docs))
    return worth


def _best_windows(matches: Matches, worth: Array, rounds: int) -> Array:
    """Where each document's best window opens, then where those open that add missing words."""
    starts, words = matches.starts, matches.words
    chosen = [NONE]
    while len(starts) and len(chosen) <= rounds:
        # A match adds its word's worth to the windows that hold it and no earlier one of the word.
        indices = np.arange(len(starts))
        by_word = np.sort(words << 32 | indices)
        previous = np.full(len(starts), -1)
        same = (by_word[1:] >> 32 == by_word[:-1] >> 32).nonzero()[0]
        previous[by_word[1:].take(same) & 0xFFFFFFFF] = by_word.take(same) & 0xFFFFFFFF
        reach = starts.searchsorted(starts - WINDOW, "right")
        gains = (worth.take(words) * 1024).astype(np.int64) + 64
        changes = np.bincount(np.maximum(reach, previous + 1), gains, len(starts)).astype(np.int64)
        changes[1:] -= gains[:-1]
        repeats = np.minimum(starts.searchsorted(starts + WINDOW) - indices, 8)
        ranked = (np.add.accumulate(changes) + repeats) << 32 | (len(starts) - indices)
        firsts = run_starts(starts >> POSITION_BITS)
        opens = starts.take(len(starts) - (np.maximum.reduceat(ranked, firsts) & 0xFFFFFFFF))
        chosen.append(opens)

        owners = np.arange(len(firsts)).repeat(run_lengths(firsts, len(starts)))
        pairs = owners * len(worth) + words
        covered = np.zeros(len(firsts) * len(worth), np.bool_)
        covered[pairs[(starts - opens.take(owners)).view(np.uint64) < WINDOW + TAIL]] = True
        missing = ~covered.take(pairs)
        starts, words = starts[missing], words[missing]
    return joined(chosen)


def passages(
    snapshot: Snapshot, matches: Matches, opens: Array, width: int
) -> dict[int, list[Snippet]]:
    """Cuts a snippet around `width` words from each of `opens`, with the matches in it marked."""
    if not len(opens):
        return {}
    docs = opens >> POSITION_BITS
    origins = docs << POSITION_BITS
    lows = np.maximum(opens - LEAD, origins)
    highs = np.minimum(
        opens + width + TAIL, origins + snapshot.statistics(Field.BODY).lengths.take(docs)
    )
    first_marks, last_marks = (
        matches.stops.searchsorted(lows, "right"),
        matches.starts.searchsorted(highs),
    )
    marks = spread(first_marks, last_marks)
    owners = np.arange(len(opens)).repeat(last_marks - first_marks)
    # A match that crosses an edge is shown whole.
    np.minimum.at(lows, owners, matches.starts.take(marks))
    np.maximum.at(highs, owners, matches.stops.take(marks))

    first_anchors = (lows & POSITION_MASK) // ANCHOR_STEP
    last_anchors = -(-(highs & POSITION_MASK) // ANCHOR_STEP)
    places = [snapshot.locate(doc) for doc in docs.tolist()]
    pieces, text_starts = [], []
    for (segment, doc), first, last in zip(
        places, first_anchors.tolist(), last_anchors.tolist(), strict=True
    ):
        anchors = segment.ragged["anchors"].row(doc)
        text_starts.append(int(anchors[first]) if first else 0)
        pieces.append(segment.text(doc, text_starts[-1], int(anchors[last])))
    excerpts = Excerpts(pieces, first_anchors * ANCHOR_STEP)

    each = np.arange(len(opens))
    begins = np.where(
        lows == origins, excerpts.bounds[:-1], excerpts.starts(each, lows & POSITION_MASK)
    )
    ends = excerpts.stops(each, (highs & POSITION_MASK) - 1)
    is_last = (highs - origins) == snapshot.statistics(Field.BODY).lengths.take(docs)
    ends = np.where(is_last, excerpts.bounds[1:] - 1, ends)
    mark_starts = excerpts.starts(owners, matches.starts.take(marks) & POSITION_MASK)
    mark_stops = excerpts.stops(owners, (matches.stops.take(marks) & POSITION_MASK) - 1)
    focus = (
        excerpts.starts(each, opens & POSITION_MASK) - excerpts.bounds[:-1] + text_starts
    ).tolist()

    text, (begin_at, end_at, start_at, stop_at) = _on_one_line(
        excerpts.text, [begins, ends, mark_starts, mark_stops]
    )
    words, mark = matches.words.take(marks).tolist(), 0
    result: dict[int, list[Snippet]] = {}
    rows = zip(
        docs.tolist(),
        places,
        begin_at,
        end_at,
        focus,
        (last_marks - first_marks).tolist(),
        strict=True,
    )
    for doc, (segment, own), begin, end, offset, count in rows:
        if end - begin > _LONGEST:
            begin = max(begin, start_at[mark] - _LONGEST // 6) if count else begin
            end = min(end, max(begin + _LONGEST, stop_at[mark] if count else 0))
        begin += text[begin : begin + 1] == " "
        shown = [i for i in range(mark, mark + count) if stop_at[i] <= end]
        mark += count
        pages = segment.ragged["pages"].row(own)
        page = bisect_right(pages, offset) or None
        sheets = segment.details(own).get("sheets") if page else None
        snippet = Snippet(
            text[begin:end].rstrip(),
            tuple([(start_at[i] - begin, stop_at[i] - begin) for i in shown]),
            page,
            tuple([words[i] for i in shown]),
            sheets[page - 1] if sheets and page else "",
        )
        result.setdefault(doc, []).append(snippet)
    return result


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
