"""The part that each character plays in cutting text into words."""

import unicodedata

import numpy as np

from deskfind.arrays import Array

# Roles fit in four bits, so that a pair of neighbours fits in a byte.
UNKNOWN = 0
TIGHT = 1
"""Joins the parts of one word: `plug-in`, `max_count`, `don't`."""
LOOSE = 2
"""Joins words into an address, a path or a version."""
SPACE = 3
SIGN = 4
"""Belongs to a word only in names such as `C++` and `F#`."""
MARK = 5
"""Takes the role of the character before it."""
DIGIT = 6
UPPER = 7
LOWER = 8
WIDE_UPPER = 9
WIDE_LOWER = 10
CASELESS = 11
RAISED = 12
"""Superscripts and fractions: a footnote number is no part of the word that it follows."""
SOLO = 13
"""A word by itself, as each character is in scripts written without spaces."""
SOLO_TAIL = 14
"""The later bytes of a SOLO character, and its marks."""
PAUSE = 15
"""A full stop or comma of those scripts. Before a SOLO character it takes a position as one does,
so that no run of characters matches across it. Elsewhere it is SPACE."""

FIRST_WORD_ROLE = DIGIT

APOSTROPHES = "'’‘ʼʻ`´′＇׳"
HYPHENS = "-‐‑‒–−－־"

_ROLE_OF = {
    **dict.fromkeys(APOSTROPHES + HYPHENS + "_＿&＆", TIGHT),
    **dict.fromkeys("./\\@:．／＼＠：", LOOSE),
    **dict.fromkeys("+#＋＃", SIGN),
    **dict.fromkeys("\u0640\u3099\u309a\uff9e\uff9f", MARK),  # tatweel and Japanese voicing
    **dict.fromkeys("。、，；！？｡､", PAUSE),
    "\u200b": SPACE,
}
_HANGUL_VOWELS_AND_FINALS = range(0x1160, 0x1200)
_UNSPACED = (
    range(0x0E00, 0x1000),  # Thai, Lao, Tibetan
    range(0x1000, 0x10A0),  # Myanmar
    range(0x1100, 0x1160),  # Hangul initials
    range(0x1780, 0x1800),  # Khmer
    range(0x1950, 0x19E0),  # Tai Le, New Tai Lue
    range(0x1A20, 0x1AB0),  # Tai Tham
    range(0x3000, 0xA4D0),  # kana, Bopomofo, Han, Yi
    range(0xA980, 0xAA80),  # Javanese, Myanmar extensions
    range(0xAC00, 0xD7B0),  # Hangul syllables
    range(0xF900, 0xFB00),  # Han compatibility forms
    range(0xFF66, 0xFFDD),  # half-width kana and Hangul
    range(0x20000, 0x40000),  # Han extensions
)


def role(character: str) -> int:
    """The role of one character."""
    if character in _ROLE_OF:
        return _ROLE_OF[character]
    code, category = ord(character), unicodedata.category(character)
    if category == "Cf" or code in _HANGUL_VOWELS_AND_FINALS:
        return MARK
    if category[0] not in "LMN":
        return SPACE
    if category == "Nd":
        return DIGIT
    if category == "No":
        return RAISED
    if any(code in script for script in _UNSPACED):
        return SOLO
    if category[0] == "M":
        return MARK
    if category in ("Lu", "Lt"):
        return UPPER if code < 0x80 else WIDE_UPPER
    if category == "Ll":
        return LOWER if code < 0x80 else WIDE_LOWER
    return CASELESS


_ASCII_ROLES = bytes(role(chr(code)) if code < 0x80 else UNKNOWN for code in range(256))
_known_roles = np.zeros(0x110000, np.uint8)
"""Roles by code point, filled in as characters are met."""


def roles(text: bytes) -> Array:
    """The role of each byte of valid UTF-8 (uint8), with one SPACE before and three after."""
    padded = bytearray().join((b" ", text, b"   "))
    result = np.frombuffer(padded.translate(_ASCII_ROLES), np.uint8)
    if not text.isascii():
        _fill_wide(np.frombuffer(padded, np.uint8), result)
    return result


def _fill_wide(data: Array, result: Array) -> None:
    places = (data >= 0x80).nonzero()[0]
    wide = data.take(places)
    codes = np.frombuffer(wide.tobytes().decode().encode("utf-32-le"), "<u4")
    found = _known_roles.take(codes)
    if not found.all():
        for code in set(codes[found == UNKNOWN].tolist()):
            _known_roles[code] = role(chr(code))
        found = _known_roles.take(codes)

    is_lead = wide >= 0xC0
    by_byte = found.take(np.add.accumulate(is_lead, dtype=np.intp) - 1)
    by_byte[(by_byte == SOLO) & ~is_lead] = SOLO_TAIL
    result[places] = by_byte

    pauses = places[by_byte == PAUSE].reshape(-1, 3)
    if len(pauses):
        is_word = result.take(pauses[:, 2:] + 1) == SOLO
        result[pauses] = np.where(is_word, (SOLO, SOLO_TAIL, SOLO_TAIL), SPACE)

    marks = places[by_byte == MARK]
    if len(marks):
        follows_mark = np.diff(marks, prepend=-1) == 1
        bases = np.maximum.accumulate(np.where(follows_mark, 0, marks - 1))
        inherited = result.take(bases)
        # A marked letter plays the same part whether it is stored as one character or two.
        inherited[inherited == UPPER] = WIDE_UPPER
        inherited[inherited == LOWER] = WIDE_LOWER
        result[marks] = inherited
