"""Turns texts into posting lists, with one sort."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, offsets, run_lengths, run_starts
from deskfind.text.analysis import analyse
from deskfind.text.stemming import stem_keys

SPAN_BITS = 5
TAG_BITS = 8
"""A term is a word with a tag, and a tag is `field << SPAN_BITS | span`."""


class Field(IntEnum):
    """Where in a document a word stands. The numbers are stored in segments."""

    BODY = 0
    NAME = 1
    TITLE = 2
    FOLDER = 3
    AUTHOR = 4
    FROM = 5
    TO = 6
    SUBJECT = 7


class Stream(NamedTuple):
    """The text of one field of one document, or a piece of it whose first position is `base`."""

    doc: int
    field: Field
    text: bytes
    base: int = 0


class Lists(NamedTuple):
    """Posting lists for a range of words, unpacked. Each level is in the order of the one above.

    A document that was inverted in pieces has a posting for each piece, side by side.
    """

    words: list[bytes]
    """Ascending."""
    stems: Mapping[str, Array]
    """By language, as `stem_keys` gives them for `words`."""
    terms: Array
    """int64, ascending: `index in words << TAG_BITS | tag`."""
    term_postings: Array
    """How many postings each term has."""
    term_positions: Array
    """How many positions each term has."""
    docs: Array
    """Per posting, ascending within a term."""
    counts: Array
    """Per posting: its number of positions."""
    gaps: Array
    """Per position: its distance from the one before, or from 0 if it is the posting's first."""


class Inverted(NamedTuple):
    """Lists, and where the words were found."""

    lists: Lists
    lengths: Array
    """The number of positions in each stream."""
    word_starts: Array
    """The byte offset of every position, stream after stream, counted from `text_starts`."""
    text_starts: Array


def invert(streams: Sequence[Stream], languages: Sequence[str]) -> Inverted:
    """Inverts streams, among which those of one field are in document order."""
    docs, fields, texts, bases = zip(*streams, strict=True)
    text_starts = offsets(np.fromiter(map(len, texts), np.int64) + 1)
    tokens = analyse(b"\n".join(texts))
    firsts = tokens.starts.searchsorted(text_starts.astype(np.uint32))
    lengths = np.diff(firsts)
    count = len(tokens.starts)
    stream_at = np.arange(len(streams), dtype=np.min_scalar_type(len(streams))).repeat(lengths)

    field_tags = np.array(fields, np.uint8) << SPAN_BITS
    keys = np.empty(count + len(tokens.joined_ids), np.int64)
    np.left_shift(tokens.ids, TAG_BITS, out=keys[:count])
    keys[:count] |= (field_tags | 1).repeat(lengths)
    keys[count:] = tokens.joined_ids << TAG_BITS | tokens.joined_spans
    keys[count:] |= field_tags.take(stream_at.take(tokens.joined_positions))
    keys <<= 32
    keys[:count] |= np.arange(count, dtype=np.uint32)
    keys[count:] |= tokens.joined_positions
    keys.sort()

    places = keys.astype(np.uint32)
    keys >>= 32
    term_starts = run_starts(keys)
    owners = stream_at.take(places)
    begins_posting = np.empty(len(keys), np.bool_)
    np.not_equal(owners[1:], owners[:-1], out=begins_posting[1:])
    begins_posting[term_starts] = True
    posting_starts = begins_posting.nonzero()[0]
    owners = owners.take(posting_starts)

    gaps = np.empty(len(keys), np.uint32)
    np.subtract(places[1:], places[:-1], out=gaps[1:])
    gaps[posting_starts] = places.take(posting_starts) + (bases - firsts[:-1]).take(owners)
    lists = Lists(
        words=tokens.vocabulary,
        stems={language: stem_keys(tokens.vocabulary, language) for language in languages},
        terms=keys.take(term_starts),
        term_postings=run_lengths(posting_starts.searchsorted(term_starts), len(posting_starts)),
        term_positions=run_lengths(term_starts, len(keys)),
        docs=np.array(docs, np.uint32).take(owners),
        counts=run_lengths(posting_starts, len(keys)),
        gaps=gaps,
    )
    return Inverted(lists, lengths, tokens.starts, text_starts)
