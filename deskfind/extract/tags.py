"""Strips HTML's tags with array operations: building a tree would double the cost of indexing."""

import html
import re
import string
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]
_Offsets = NDArray[np.intp]

_INLINE, _SPACE, _BREAK, _PRE = range(4)
_MEANINGS = {
    _SPACE: "td th img input label tspan",
    _BREAK: "address article aside blockquote body br button caption center dd details div dl dt "
    "fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p "
    "section summary table textarea tr ul",
    _PRE: "pre",
}
# Marks a line break until the source's own line ends have become spaces.
_MARK = ord("\f")
_SPACES = bytes.maketrans(bytes(range(32)), b" " * _MARK + b"\n" + b" " * (31 - _MARK))
_WHOLE_TAG = re.compile(rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>""")
_ENTITY = re.compile(rb"(&#?\w{1,32};?)")
_PADDING = b"    >"


def _tables() -> tuple[_Bytes, NDArray[np.bool_], _Bytes]:
    """A number for each byte of a name, which bytes open a tag, and each name's meaning."""
    codes = np.zeros(256, np.uint8)
    for code, character in enumerate(string.ascii_lowercase + string.digits + "-:", 1):
        codes[[ord(character), ord(character.upper())]] = code
    opens = np.zeros(256, np.bool_)
    opens[list(f"{string.ascii_letters}/!?".encode())] = True
    # Three characters tell HTML's elements apart. A shorter name is followed by a code of 0.
    meanings = np.zeros((64, 64, 64), np.uint8)
    for meaning, names in _MEANINGS.items():
        for name in names.split():
            meanings[tuple(codes[list(f"{name} ".encode()[:3])])] = meaning
    return codes, opens, meanings.ravel()


_CODES, _OPENS, _MEANING_OF = _tables()


def strip_tags(markup: bytes) -> bytes:
    """The text of UTF-8 markup that has no scripts or comments, a line for each block."""
    page = np.frombuffer(bytearray(markup + _PADDING), np.uint8)
    starts, ends = _find_tags(page)
    closes = page.take(starts + 1) == ord("/")
    meanings = _meanings(page, starts + 1 + closes)
    pres = np.flatnonzero(meanings == _PRE)
    for opening, following in zip(pres.tolist(), starts.take(pres[1:]).tolist(), strict=False):
        if not closes[opening]:
            lines = page[starts[opening] : following]
            lines[lines == ord("\n")] = _MARK

    # A tag that parts words leaves its first byte behind, as a space or a mark.
    page[starts] = np.where(meanings == _SPACE, ord(" "), _MARK)
    edges = np.empty(2 * len(starts) + 2, np.intp)
    edges[0], edges[-1] = 0, len(page)
    edges[1:-1:2], edges[2:-1:2] = starts + (meanings != _INLINE), ends + 1
    is_text = np.zeros(len(edges) - 1, np.bool_)
    is_text[::2] = True
    keep = is_text.repeat(edges[1:] - edges[:-1])
    keep[-1] = False
    return _collapse_spaces(unescape(page[keep].tobytes()))


def unescape(text: bytes) -> bytes:
    """Replaces character references."""
    pieces = _ENTITY.split(text)
    pieces[1::2] = map(_character, pieces[1::2])
    return b"".join(pieces)


@lru_cache(maxsize=4096)
def _character(reference: bytes) -> bytes:
    return html.unescape(reference.decode()).replace("\xa0", " ").encode()


def _find_tags(page: _Bytes) -> tuple[_Offsets, _Offsets]:
    """The offsets of the `<` and `>` of each tag, ascending."""
    brackets = np.flatnonzero(page | 2 == ord(">"))  # `<` differs from `>` in that one bit
    is_end = page.take(brackets) == ord(">")
    is_start = ~is_end & _OPENS.take(page.take(brackets + 1, mode="clip"))
    first = np.flatnonzero(is_start)
    starts, ends = brackets.take(first), brackets.take(first + 1)
    # Brackets nearly always alternate. Where they do not, or one follows a space as in `a > b`,
    # it may be inside an attribute.
    is_end[-1] = False
    is_odd = ~is_end.take(first + 1) | is_end.take(first + 2, mode="clip")
    doubtful = np.flatnonzero(is_odd | (page.take(ends - 1) == ord(" ")))
    if not len(doubtful):
        return starts, ends
    source, reached = page.tobytes(), -1
    for tag, start in zip(doubtful.tolist(), starts.take(doubtful).tolist(), strict=True):
        if start > reached:
            whole = _WHOLE_TAG.match(source, start)
            ends[tag] = reached = whole.end() - 1 if whole else len(source) - 1
    is_outer = np.ones(len(starts), np.bool_)
    is_outer[1:] = starts[1:] > np.maximum.accumulate(ends)[:-1]
    return starts[is_outer], ends[is_outer]


def _meanings(page: _Bytes, names: _Offsets) -> _Bytes:
    key = _CODES.take(page.take(names)).astype(np.intp)
    for position in (1, 2):
        key = key << 6 | _CODES.take(page.take(names + position))
    return _MEANING_OF.take(key)


def _collapse_spaces(text: bytes) -> bytes:
    """Each run of white space becomes a line end if it holds a mark, else one space."""
    data = np.frombuffer(text, np.uint8)
    is_space = data <= ord(" ")
    keep = ~is_space | (data == _MARK)
    keep[1:] |= ~is_space[:-1]
    data = data[keep]
    keep = data > ord(" ")
    keep[:-1] |= data[1:] != _MARK
    return bytes(data[keep].data).translate(_SPACES).strip()
