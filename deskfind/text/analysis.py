"""Turns text into tokens: folded words and joined compounds, each with its position."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice
from operator import ne
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from deskfind.arrays import Array, offsets, spread
from deskfind.text.folding import fold_words, readable
from deskfind.text.splitting import compounds, split

_MIXER = np.uint64(0x9E3779B97F4A7C15)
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
    """All tokens of a text: first its words in order, then its joined forms."""

    vocabulary: list[bytes]
    """The distinct folded words, ascending."""
    ids: Array
    """int64: each token's index in `vocabulary`."""
    starts: Array
    """int64: the byte offset of each position."""
    joined_positions: Array
    joined_spans: Array


def analyse(text: bytes) -> Tokens:
    """Analyses valid UTF-8. Python touches each distinct spelling once, never each token."""
    words = split(text)
    firsts, spans = compounds(words)
    starts = np.concatenate((words.starts, words.starts.take(firsts)))
    stops = np.concatenate((words.stops, words.stops.take(firsts + spans - 1)))
    padded = text + b"\n" * 8
    twins = _find_twins(_fingerprints(padded, starts, stops))
    samples = (twins == np.arange(len(twins))).nonzero()[0]
    samples, folded = _fold_samples(padded, samples, starts, stops)

    usable = (samples < len(words.starts)) | ~np.frombuffer(
        bytes(map(_lacks_letters, folded)), np.bool_
    )
    vocabulary, ranks = rank_words(list(compress(folded, usable.tolist())))
    sample_ids = np.full(len(twins), -1, np.int64)
    sample_ids[samples[usable]] = ranks
    ids = sample_ids.take(twins)

    kept = ids[len(words.starts) :] >= 0
    if not kept.all():
        ids = np.concatenate((ids[: len(words.starts)], ids[len(words.starts) :][kept]))
    return Tokens(vocabulary, ids, words.starts, firsts[kept], spans[kept])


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
    result *= _MIXER
    longer = (left > 8).nonzero()[0]
    at, left, hashes = starts.take(longer), left.take(longer), result.take(longer)
    for _ in range(15):
        at += 8
        left -= 8
        hashes ^= hashes >> 29
        hashes *= _MIXER
        hashes ^= hashes >> 32
        hashes += eight_at[at] & _BYTE_MASKS.take(left, mode="clip")
        hashes *= _MIXER
        result[longer] = hashes
        more = (left > 8).nonzero()[0]
        longer, at, left, hashes = (a.take(more) for a in (longer, at, left, hashes))
        if not len(longer):
            break
    for token in longer.tolist():
        result[token] = xxh3_64_intdigest(padded[starts[token] : stops[token]])
    return result


def _find_twins(hashes: Array) -> Array:
    """For each hash, the index of one equal hash, the same for all that are equal (int64)."""
    bits = min(max(len(hashes).bit_length(), 8), 19)
    table = np.empty(1 << bits, np.int64)
    waiting = np.arange(len(hashes))
    twins, mixed = waiting, hashes
    while len(waiting):
        slots = (mixed >> 64 - bits).view(np.int64)
        table[slots] = waiting
        winners = table.take(slots)
        if len(waiting) == len(hashes):
            twins, own = winners, hashes
        else:
            twins[waiting], own = winners, hashes.take(waiting)
        lost = (hashes.take(winners) != own).nonzero()[0]
        waiting, mixed = waiting.take(lost), mixed.take(lost)
        mixed = (mixed ^ mixed >> 31) * _MIXER
    return twins


def _fold_samples(
    padded: bytes, samples: Array, starts: Array, stops: Array
) -> tuple[Array, list[bytes]]:
    """Folds the chosen tokens, ASCII ones apart from the rest, since they fold far faster."""
    if not len(samples):
        return samples, []
    starts, stops = starts.take(samples), stops.take(samples) + 1
    lines = np.frombuffer(padded, np.uint8).take(spread(starts, stops))
    bounds = offsets(stops - starts)
    lines[bounds[1:] - 1] = ord("\n")
    wide = np.zeros(len(samples), np.bool_)
    wide[bounds.searchsorted((lines >= 0xC0).nonzero()[0], "right") - 1] = True
    in_wide = wide.repeat(stops - starts)
    folded = fold_words(lines[~in_wide].tobytes()) + fold_words(lines[in_wide].tobytes())
    return np.concatenate((samples[~wide], samples[wide])), folded
