"""Cuts a document's text into passages that a model can take whole."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from xxhash import xxh3_64_intdigest

from deskfind.index.segment import Segment

SHORTEST, LONGEST = 500, 1200
"""In bytes. The longest is about 256 tokens of English."""
USUAL = 850

_BREAKS = (
    re.compile(rb"\n\s*\n"),
    re.compile(rb"[.!?]\s+|\xe3\x80\x82"),
    re.compile(rb"\n"),
    re.compile(rb"\s+"),
    re.compile(rb"(?=[^\x80-\xbf])"),
)
_CONTEXT = 16


def passages_from(segment: Segment, doc: int, start: int) -> Iterator[tuple[int, bytes]]:
    """The passages from a byte offset on, each with its offset. None crosses a page's end.

    A cut is chosen by the text that follows it, not by its offset. So after an edit the cuts
    soon fall where they fell before, and the passages between them keep their vectors.
    """
    size = int(segment.column("text_size")[doc])
    ends = [*segment.ragged["pages"].row(doc).tolist(), size]
    while start < size:
        end = ends[bisect_right(ends, start)]
        text = segment.text(doc, start, min(end, start + LONGEST + _CONTEXT))
        if end - start > LONGEST:
            text = text[: _cut(text)]
        yield start, text
        start += len(text)


def _cut(text: bytes) -> int:
    found = ([m.end() for m in pattern.finditer(text, SHORTEST, LONGEST)] for pattern in _BREAKS)
    return min(
        next(filter(None, found)), key=lambda at: xxh3_64_intdigest(text[at : at + _CONTEXT])
    )
