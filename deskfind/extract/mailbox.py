"""Mailboxes in mbox format, a message at a time."""

import io
import re
from collections.abc import Iterator
from functools import partial

from deskfind.extract.draft import Draft
from deskfind.extract.limits import check_parsed
from deskfind.extract.mail import subject_of
from deskfind.extract.source import BLOCK, Member, Source

# Not every program escapes a body line that starts with "From". A separator has the standard
# form of date, or else a time or a lone sender and then a header.
_SEPARATOR = re.compile(
    rb"\nFrom (?:\S{1,500} +\w{3} \w{3} [ \d]?\d \d\d:\d\d.{0,80}\n"
    rb"|(?:.{0,500}\d:\d\d.{0,80}|\S{1,500} *\r?)\n(?=>From |[!-9;-~]+:))"
)
_OVERLAP = 1000
_ESCAPED_FROM = re.compile(rb"\n>(?=>*From )")
_HEADERS = 65536


def read_mbox(source: Source, draft: Draft) -> Iterator[Member]:
    """Yields each message under its subject."""
    first_line = source.stream.readline(_OVERLAP)
    start = len(first_line) if b"From " in first_line[:8] else 0
    for end, following in _separators(source, start):
        source.stream.seek(start)
        headers = source.stream.read(min(end - start, _HEADERS))
        if headers.strip():
            opener = partial(_open, source, start, end)
            yield Member(subject_of(headers), opener, end - start, is_message=True)
        start = following


def _separators(source: Source, position: int) -> Iterator[tuple[int, int]]:
    """Where each message ends and where the next starts."""
    while position < source.size:
        source.tick()
        source.stream.seek(position)
        block = source.stream.read(BLOCK + _OVERLAP)
        for line in _SEPARATOR.finditer(block):
            if line.start() < BLOCK:
                yield position + line.start() + 1, position + line.end()
        position += BLOCK
    yield source.size, source.size


def _open(source: Source, start: int, end: int) -> io.BytesIO:
    check_parsed(end - start)
    source.stream.seek(start)
    return io.BytesIO(_ESCAPED_FROM.sub(b"\n", source.stream.read(end - start)))
