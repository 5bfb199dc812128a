"""Cuts UTF-8 text into words, and finds the compounds that they form."""

import re
import string
from dataclasses import dataclass

import numpy as np

from deskfind.arrays import NONE, Array, run_lengths, run_starts
from deskfind.text import characters as ch

LONGEST_COMPOUND = 31
"""A compound of more parts is found by its parts alone."""

_STARTS, _ENDS = 1, 2
_UNJOINED = ch.SPACE
_SIGNED_NAME = re.compile(
    r"(?:[cgｃｇ][+＋]{2}|[a-gjqａ-ｇ][#＃])(?![a-z+#])",
    re.IGNORECASE,
)

_SHORTEST_BLOB = 60
_BASE64 = (string.ascii_letters + string.digits + "+/").encode()
_IS_BASE64 = bytes(code in _BASE64 for code in range(256))


@dataclass(frozen=True, slots=True)
class Words:
    """The words of a text. A word's index is its position."""

    starts: Array
    """int64 byte offsets, ascending."""
    stops: Array
    roles: Array
    """As `characters.roles` gives them: byte `i` is at `i + 1`."""


def _edge(before: int, after: int) -> int:
    in_word, enters_word = before >= ch.FIRST_WORD_ROLE, after >= ch.FIRST_WORD_ROLE
    if not (in_word and enters_word):
        return _STARTS * enters_word + _ENDS * in_word
    if after == ch.SOLO_TAIL:
        return 0
    hump = before in (ch.LOWER, ch.WIDE_LOWER) and after in (ch.UPPER, ch.WIDE_UPPER)
    other_script = max(before, after) >= ch.RAISED and not before == after == ch.RAISED
    return (_STARTS + _ENDS) * (hump or other_script)


_EDGES = bytes(_edge(*divmod(pair, 16)) for pair in range(256))


def split(text: bytes) -> Words:
    """Finds the words. Splitting again from the start of any word gives the same words."""
    roles = ch.roles(text)
    _blank_blobs(text, roles)
    pairs = roles[:-3] * 16
    pairs += roles[1:-2]
    edges = np.frombuffer(bytearray(pairs.data).translate(_EDGES), np.uint8)

    # Most queries need none of the rules that follow, and are short enough for each to count.
    present = roles.tobytes()
    if ch.UPPER in present:
        _end_acronyms(roles, edges)
    if ch.DIGIT in present:
        _free_numbers(text, roles, pairs, edges)

    starts = (edges & _STARTS).view(np.bool_).nonzero()[0]
    stops = (edges >= _ENDS).nonzero()[0]
    if ch.SIGN in present:
        _take_signs(text, roles, starts, stops)
    return Words(starts, stops, roles)


def _end_acronyms(roles: Array, edges: Array) -> None:
    """`HTTPServer` and `utf8Decoder` break before the capital; `PDFs` does not."""
    lower = roles == ch.LOWER
    acronym_ends = (roles[1:-2] == ch.UPPER) & lower[2:-1] & lower[3:]
    acronym_ends &= (roles[:-3] == ch.UPPER) | (roles[:-3] == ch.DIGIT)
    edges |= acronym_ends.view(np.uint8) * (_STARTS + _ENDS)


def _free_numbers(text: bytes, roles: Array, pairs: Array, edges: Array) -> None:
    """Cuts off the `v` of `v1.2.3` and the `T` of `2024-03-05T10:30`, which hide a number.

    Elsewhere letters and digits stay together, so that `sha256` and a hash are one word each.
    """
    after_letter = (pairs == ch.UPPER * 16 + ch.DIGIT) | (pairs == ch.LOWER * 16 + ch.DIGIT)
    numbers = after_letter.nonzero()[0]
    if not len(numbers):
        return
    data = np.frombuffer(text, np.uint8)
    letters = data.take(numbers - 1) | 0x20

    def sign_and_digit(at: Array, sign: str) -> Array:
        found: Array = data.take(at, mode="clip") == ord(sign)
        found &= roles.take(at + 2, mode="clip") == ch.DIGIT
        return found

    at = numbers[letters == ord("v")]
    at = at[edges.take(at - 1) & _STARTS > 0]
    is_long = roles.take(at + 2) == ch.DIGIT
    edges[at[sign_and_digit(at + 1 + is_long, ".")]] = _STARTS + _ENDS

    at = numbers[letters == ord("t")]
    at = at[(roles.take(at + 2) == ch.DIGIT) & sign_and_digit(at + 2, ":")]
    after_day = roles.take(at - 1) == ch.DIGIT
    edges[at[after_day | (edges.take(at - 1) > 0)]] = _STARTS + _ENDS
    edges[at[after_day] - 1] = _STARTS + _ENDS


def _take_signs(text: bytes, roles: Array, starts: Array, stops: Array) -> None:
    signed = (roles[1:].take(stops) == ch.SIGN).nonzero()[0]
    if not len(signed):
        return
    for word in signed[stops.take(signed) - starts.take(signed) <= 3].tolist():
        start = starts[word]
        if name := _SIGNED_NAME.match(text[start : start + 12].decode(errors="ignore")):
            stops[word] = start + len(name[0].encode())


def _blank_blobs(text: bytes, roles: Array) -> None:
    """Turns base64 into space: long runs whose case flips far more often than a name's does."""
    if len(text) < _SHORTEST_BLOB:
        return
    flags, stop = text.translate(_IS_BASE64) + b"\0", 0
    while (start := flags.find(b"\1" * _SHORTEST_BLOB, stop)) >= 0:
        stop = flags.find(b"\0", start)
        run = roles[start + 1 : stop + 1]
        upper = run == ch.UPPER
        humps = np.count_nonzero(upper[1:] & (run[:-1] == ch.LOWER))
        if humps * 14 >= len(run) and np.count_nonzero(upper) * 4 >= len(run):
            run[:] = ch.SPACE


def compounds(words: Words) -> tuple[Array, Array]:
    """The first position and the number of parts of each compound (int64, in no order).

    Compounds nest: `self.maxRetry_count` holds `maxRetry` and `maxRetry_count` too.
    """
    if len(words.starts) < 2:
        return NONE, NONE
    after, before = words.roles[1:], words.roles
    gap_starts, gap_stops = words.stops[:-1], words.starts[1:]
    is_joiner = after.take(gap_starts) <= ch.LOOSE
    links = (is_joiner | (gap_starts == gap_stops)).nonzero()[0]
    if not len(links):
        return NONE, NONE

    left, right = gap_starts.take(links), gap_stops.take(links)
    levels = np.maximum(after.take(left), before.take(right))
    np.maximum(levels, after.take((left + right) >> 1), out=levels)
    levels[left == right] = 0
    solo = np.maximum(before.take(left), after.take(right)) >= ch.SOLO
    levels[solo | (right - left > 3)] = _UNJOINED

    firsts, spans = [NONE], [NONE]
    for level in (0, ch.TIGHT, ch.LOOSE):
        if not (levels == level).any():
            continue
        chosen = (levels <= level).nonzero()[0]
        linked = links.take(chosen)
        runs = run_starts(linked - np.arange(len(linked)))
        parts = run_lengths(runs, len(linked)) + 1
        is_new = np.maximum.reduceat(levels.take(chosen), runs) == level
        is_new &= parts <= LONGEST_COMPOUND
        firsts.append(linked.take(runs[is_new]))
        spans.append(parts[is_new])
    return np.concatenate(firsts), np.concatenate(spans)
