"""Groups word forms by their Snowball stem."""

import threading
from collections.abc import Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest

from deskfind.arrays import Array

LANGUAGE_CODES = dict(
    pair.split(":")
    for pair in [
        "ar:arabic",
        "ca:catalan",
        "cs:czech",
        "da:danish",
        "de:german",
        "el:greek",
        "en:english",
        "eo:esperanto",
        "es:spanish",
        "et:estonian",
        "eu:basque",
        "fa:persian",
        "fi:finnish",
        "fr:french",
        "ga:irish",
        "hi:hindi",
        "hu:hungarian",
        "hy:armenian",
        "id:indonesian",
        "it:italian",
        "lt:lithuanian",
        "nb:norwegian",
        "ne:nepali",
        "nl:dutch",
        "nn:norwegian",
        "no:norwegian",
        "pl:polish",
        "pt:portuguese",
        "ro:romanian",
        "ru:russian",
        "sr:serbian",
        "sv:swedish",
        "ta:tamil",
        "tr:turkish",
        "yi:yiddish",
    ]
)

_per_thread = threading.local()


def languages() -> list[str]:
    """The languages whose word forms can be matched."""
    return [name for name in Stemmer.algorithms() if "porter" not in name]


def stems(words: Sequence[bytes], language: str) -> list[bytes]:
    """The stem of each folded word."""
    # A stemmer keeps its work in one buffer, so threads cannot share it.
    stemmers = vars(_per_thread)
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(language, 0)
    result: list[bytes] = stemmers[language].stemWords(words)
    return result


def rules_of(language: str) -> str:
    """Names what was worked out from stems, which another release of the stemmer may not share."""
    return f"{language}-{Stemmer.version()}"


def stem_key(stem: bytes) -> int:
    """The number under which segments list a stem's forms."""
    return xxh3_64_intdigest(stem)


def stem_keys(words: Sequence[bytes], language: str) -> Array:
    """The key of each word's stem, or 0 where the word is its own stem (uint64)."""
    found = stems(words, language)
    inflected = list(map(ne, words, found))
    keys = np.zeros(len(words), np.uint64)
    hashes = map(xxh3_64_intdigest, compress(found, inflected))
    keys[np.array(inflected, np.bool_)] = np.fromiter(hashes, np.uint64)
    return keys


class Family(NamedTuple):
    """The words that share a stem with some word, in any of several languages."""

    key: int
    """The same for all words that have this family."""
    spellings: list[bytes]
    """The word, and the stems that are words of the family themselves, ascending."""
    stem_keys: dict[str, int]
    """By language."""


def family_of(word: bytes, languages: Sequence[str]) -> Family:
    """What it takes to find a folded word's forms."""
    found = {language: stems([word], language)[0] for language in languages}
    spellings = {stem for language, stem in found.items() if stems([stem], language) == [stem]}
    keys = {language: stem_key(stem) for language, stem in found.items()}
    return Family(stem_key(b" ".join(found.values()) or word), sorted({word, *spellings}), keys)
