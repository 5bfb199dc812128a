"""Removes the differences that no searcher means: case, accents, width and ligatures."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from deskfind.text.characters import APOSTROPHES, HYPHENS

LONGEST_WORD = 160
"""A word of more bytes is kept as its beginning and a hash, and so is still found whole."""

_OPTIONAL_MARKS = (
    range(0x0300, 0x0370),  # Latin, Greek and Cyrillic accents
    range(0x0483, 0x048A),
    range(0x0591, 0x05C8),  # Hebrew points
    range(0x0610, 0x061B),  # Arabic vowels and reading signs
    range(0x064B, 0x0671),
    range(0x06D6, 0x06EE),
    range(0x08CA, 0x0900),
    range(0x0730, 0x074B),  # Syriac points
    range(0x1AB0, 0x1B00),
    range(0x1DC0, 0x1E00),
    range(0x20D0, 0x2100),
    range(0xFE00, 0xFE30),  # variation selectors
    range(0xE0100, 0xE01F0),
)
_OWN_LETTERS = "йїўѓќӂӑӓӗӝӟӣӥӧӯӱӳӵӹؤئ"
"""Their mark makes another letter, though elsewhere the same mark is optional."""
_PLAIN_FORMS = {
    **dict(zip("øłđðħıŧ", "olddhit", strict=True)),
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    "ی": "ي",
    "ک": "ك",
    "ٱ": "ا",
    "\u0640": "",
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys(HYPHENS, "-"),
}
_JOINERS = b"'-_&./\\@: "
_PUNCTUATION = re.compile(r"[^\w\n+#]+|_")


def _is_optional(character: str) -> bool:
    category = unicodedata.category(character)
    in_optional_block = any(ord(character) in block for block in _OPTIONAL_MARKS)
    return category == "Cf" or (category[0] == "M" and in_optional_block)


class _Folds(dict[int, str]):
    """A `str.translate` table, filled in as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.lower() in _OWN_LETTERS:
            folded = character.lower()
        elif character.isdecimal():
            folded = str(unicodedata.decimal(character))
        else:
            kept = (c for c in unicodedata.normalize("NFD", character) if not _is_optional(c))
            lowered = unicodedata.normalize("NFC", "".join(kept).casefold())
            folded = "".join(_PLAIN_FORMS.get(c, c) for c in lowered)
        self[code] = folded
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """The text in the form that is compared. Spaces and punctuation stay."""
    return unicodedata.normalize("NFKC", text).translate(_FOLDS)


def fold_words(lines: bytes) -> list[bytes]:
    """The indexed form of each line, where a line is a word or a compound and ends in `\\n`."""
    folded = fold(lines.decode()).encode().translate(None, _JOINERS)
    words = folded.split(b"\n")[:-1]
    if len(folded) > LONGEST_WORD:
        ends = (np.frombuffer(folded, np.uint8) == ord("\n")).nonzero()[0]
        for index in (np.diff(ends, prepend=-1) > LONGEST_WORD + 1).nonzero()[0].tolist():
            words[index] = _abridged(words[index])
    return words


def _abridged(word: bytes) -> bytes:
    beginning = word[: LONGEST_WORD - 16].decode(errors="ignore")
    return (beginning + xxh3_64_hexdigest(word)).encode()


def readable(name: str) -> str:
    """A file name or typed text with its undecodable bytes replaced, fit to analyse or show."""
    return name if name.isascii() else name.encode(errors="surrogatepass").decode(errors="replace")


def fold_lines(texts: Sequence[str]) -> str:
    """Each text folded, on a line of its own."""
    return fold(readable("".join([text.replace("\n", " ") + "\n" for text in texts])))


def whole_keys(folded_lines: str) -> list[int]:
    """A hash of each line's letters and digits, to tell when a whole name was typed; 0 if none."""
    lines = _PUNCTUATION.sub("", folded_lines).encode().split(b"\n")[:-1]
    return [xxh3_64_intdigest(line) if line else 0 for line in lines]
