"""Turns text into tokens: folded words and joined compounds, each with its position."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from operator import ne
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from deskfind.arrays import MIXER, NONE, Array, offsets, spread
from deskfind.text.folding import fold_words, readable
from deskfind.text.splitting import compounds, split

_PIECE = 1 << 18
"""Text is split this many bytes at a time, so that the arrays stay in the processor's cache."""
_BYTE_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_lacks_letters = bytes.isdigit
"""A compound with no letter has no joined form: `9,90` is not `990`."""


class Token(NamedTuple):
    """A word, or a compound's joined form, which covers `span` positions."""

    word: bytes
    position: int
    span: int


@dataclass(frozen=True, slots=True)
class Tokens:
    """All tokens of a text: a word at each position, and the joined forms in no order."""

    vocabulary: list[bytes]
    """The distinct folded words, ascending."""
    ids: Array
    """int64: the index in `vocabulary` of the word at each position."""
    starts: Array
    """uint32: the byte offset of each position."""
    joined_ids: Array
    joined_positions: Array
    joined_spans: Array


class _Piece(NamedTuple):
    """The tokens of a stretch of text, each as an index into the stretch's distinct spellings."""

    word_starts: Array
    word_spellings: Array
    joined_positions: Array
    joined_spans: Array
    joined_spellings: Array
    hashes: Array
    """With `starts`, `stops` and `is_word`: one occurrence of each spelling."""
    starts: Array
    stops: Array
    is_word: Array


def analyse(text: bytes) -> Tokens:
    """Analyses valid UTF-8. Python touches each distinct spelling once, never each token."""
    every = _Piece(*map(np.concatenate, zip(*_pieces(text), strict=True)))
    samples, kinds = _distinct(every.hashes)
    order, folded = _fold_ranges(text, every.starts.take(samples), every.stops.take(samples))
    usable = every.is_word.take(samples.take(order))
    usable |= ~np.frombuffer(bytes(map(_lacks_letters, folded)), np.bool_)
    vocabulary, ranks = rank_words(list(compress(folded, usable.tolist())))
    ids = np.full(len(samples), -1, np.int64)
    ids[order[usable]] = ranks
    ids = ids.take(kinds)

    joined_ids = ids.take(every.joined_spellings)
    kept = joined_ids >= 0
    return Tokens(
        vocabulary=vocabulary,
        ids=ids.take(every.word_spellings),
        starts=every.word_starts,
        joined_ids=joined_ids[kept],
        joined_positions=every.joined_positions[kept],
        joined_spans=every.joined_spans[kept],
    )


def _pieces(text: bytes) -> Iterator[_Piece]:
    """Cuts at line ends or spaces. Offsets, positions and spellings count from the text's start."""
    start = position = spellings = 0
    while True:
        limit = start + _PIECE
        stop = (
            text.find(b"\n", limit, limit + _PIECE) + 1 or text.find(b" ", limit) + 1 or len(text)
        )
        piece = text[start:stop]
        words = split(piece)
        firsts, spans = compounds(words)
        starts = np.concatenate((words.starts, words.starts.take(firsts)))
        stops = np.concatenate((words.stops, words.stops.take(firsts + spans - 1)))
        hashes = _fingerprints(piece + bytes(8), starts, stops)
        samples, kinds = _distinct(hashes)
        kinds += spellings
        count = len(words.starts)
        yield _Piece(
            word_starts=(words.starts + start).astype(np.uint32),
            word_spellings=kinds[:count].astype(np.uint32),
            joined_positions=firsts + position,
            joined_spans=spans,
            joined_spellings=kinds[count:].astype(np.uint32),
            hashes=hashes.take(samples),
            starts=starts.take(samples) + start,
            stops=stops.take(samples) + start,
            is_word=samples < count,
        )
        if stop == len(text):
            return
        start, position, spellings = stop, position + count, spellings + len(samples)


def tokens_of(texts: Sequence[str]) -> list[tuple[Token, ...]]:
    """The tokens of each short text, by position: what `analyse` finds, as Python objects."""
    encoded = [readable(text).encode() for text in texts]
    text = b"\n".join(encoded)
    words = split(text)
    firsts, spans = compounds(words)
    starts, stops = words.starts.tolist(), words.stops.tolist()
    places = [(position, 1) for position in range(len(starts))]
    places = sorted([*places, *zip(firsts.tolist(), spans.tolist(), strict=True)])
    lines = b"".join(text[starts[at] : stops[at + span - 1]] + b"\n" for at, span in places)

    found: list[list[Token]] = [[] for _ in texts]
    owner, owner_stop, base = -1, 0, 0
    for (position, span), word in zip(places, fold_words(lines), strict=True):
        while starts[position] >= owner_stop:
            owner, base = owner + 1, position
            owner_stop += len(encoded[owner]) + 1
        if span == 1 or not _lacks_letters(word):
            found[owner].append(Token(word, position - base, span))
    return [tuple(tokens) for tokens in found]


def rank_words(words: list[bytes]) -> tuple[list[bytes], Array]:
    """The distinct words in ascending order, and each given word's index among them (int64)."""
    order = sorted(range(len(words)), key=words.__getitem__)
    ordered = [words[index] for index in order]
    is_new = [True, *map(ne, ordered, islice(ordered, 1, None))][: len(words)]
    ranks = np.empty(len(words), np.int64)
    ranks[np.array(order, np.int64)] = (
        np.frombuffer(bytes(is_new), np.uint8).cumsum(dtype=np.int64) - 1
    )
    return list(compress(ordered, is_new)), ranks


def _fingerprints(padded: bytes, starts: Array, stops: Array) -> Array:
    """A 64-bit hash of each range's bytes, free of collisions up to eight bytes (uint64)."""
    eight_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    left = stops - starts
    result: Array = eight_at[starts] & _BYTE_MASKS.take(left, mode="clip")
    result *= MIXER
    longer = (left > 8).nonzero()[0]
    at, left, hashes = starts.take(longer), left.take(longer), result.take(longer)
    for _ in range(15):
        at += 8
        left -= 8
        hashes ^= hashes >> 29
        hashes *= MIXER
        hashes ^= hashes >> 32
        hashes += eight_at[at] & _BYTE_MASKS.take(left, mode="clip")
        hashes *= MIXER
        result[longer] = hashes
        more = (left > 8).nonzero()[0]
        longer, at, left, hashes = (a.take(more) for a in (longer, at, left, hashes))
        if not len(longer):
            break
    for token in longer.tolist():
        result[token] = xxh3_64_intdigest(padded[starts[token] : stops[token]])
    return result


def _distinct(hashes: Array) -> tuple[Array, Array]:
    """The index of one of each distinct hash, and for every hash, which of those it equals.

    All hashes are written into a table at once. Those that lose their slot to another try again.
    """
    bits = min(max(len(hashes).bit_length(), 8), 20)
    table = np.empty(1 << bits, np.int64)
    everyone = waiting = twins = np.arange(len(hashes))
    mixed = hashes
    while len(waiting):
        slots = (mixed >> 64 - bits).view(np.int64)
        table[slots] = waiting
        winners = table.take(slots)
        if waiting is everyone:
            twins, own = winners, hashes
        else:
            twins[waiting], own = winners, hashes.take(waiting)
        lost = (hashes.take(winners) != own).nonzero()[0]
        waiting, mixed = waiting.take(lost), mixed.take(lost)
        mixed = (mixed ^ mixed >> 31) * MIXER
    samples = (twins == everyone).nonzero()[0]
    kinds = np.empty(len(hashes), np.int64)
    kinds[samples] = everyone[: len(samples)]
    return samples, kinds.take(twins)


def _fold_ranges(text: bytes, starts: Array, stops: Array) -> tuple[Array, list[bytes]]:
    """The folded ranges, and the order that they come in: ASCII first, as it folds far faster."""
    if not len(starts):
        return NONE, []
    sizes = stops - starts + 1
    lines = np.frombuffer(text, np.uint8).take(spread(starts, stops + 1), mode="clip")
    bounds = offsets(sizes)
    lines[bounds[1:] - 1] = ord("\n")
    wide = np.maximum.reduceat(lines, bounds[:-1]) >= 0x80
    in_wide = wide.repeat(sizes)
    folded = fold_words(lines[~in_wide].tobytes()) + fold_words(lines[in_wide].tobytes())
    return np.concatenate(((~wide).nonzero()[0], wide.nonzero()[0])), folded
