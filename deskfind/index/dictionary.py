"""A segment's distinct words in ascending order, in compressed blocks. A word's id is its rank."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from deskfind.arrays import NONE, Array, joined
from deskfind.index.columns import Ragged, bytes_sections
from deskfind.index.compression import compress, decompress
from deskfind.index.sections import SectionFile, Sections
from deskfind.text.lines import WILDCARDS, lines_matching

BLOCK = 128
"""Words per block."""
AFTER_ALL = b"\xff"
"""Sorts after every word, as UTF-8 never holds this byte."""
_BLOCKS_PER_PASS = 512


class DictionaryWriter:
    """Takes words in ascending order."""

    def __init__(self) -> None:
        self._heads: list[bytes] = []
        self._blocks: list[bytes] = []
        self._rest: list[bytes] = []

    def add(self, words: list[bytes]) -> None:
        """Appends words."""
        words = self._rest + words
        full = len(words) - len(words) % BLOCK
        for start in range(0, full, BLOCK):
            self._add_block(words[start : start + BLOCK])
        self._rest = words[full:]

    def sections(self) -> Sections:
        """All that was added. Nothing may be added afterwards."""
        if self._rest:
            self._add_block(self._rest)
        heads = np.frombuffer(b"".join(head + b"\n" for head in self._heads), np.uint8)
        return {"heads": [heads], **bytes_sections("words", self._blocks)}

    def _add_block(self, words: list[bytes]) -> None:
        self._heads.append(words[0])
        self._blocks.append(compress(b"\n".join(words) + b"\n"))


class Dictionary:
    """Finds word ids."""

    def __init__(self, file: SectionFile) -> None:
        self._heads = file["heads"]
        self._blocks = Ragged(file, "words")

    @cached_property
    def heads(self) -> list[bytes]:
        """The first word of each block."""
        return self._heads.whole().tobytes().split(b"\n")[:-1]

    def find(self, words: list[bytes]) -> list[int]:
        """The ids of those of the words that are here."""
        ids, opened, lines = [], -1, b""
        for word in words:
            if (block := bisect_right(self.heads, word) - 1) < 0:
                continue
            if block != opened:
                opened, lines = block, b"\n" + self._lines(block)
            if (place := lines.find(b"\n%b\n" % word)) >= 0:
                ids.append(block * BLOCK + lines.count(b"\n", 0, place))
        return ids

    def rank(self, word: bytes) -> int:
        """How many words sort before this one."""
        if (block := bisect_right(self.heads, word) - 1) < 0:
            return 0
        return block * BLOCK + bisect_left(self._lines(block).split(b"\n")[:-1], word)

    def starting_with(self, prefix: bytes) -> range:
        """The ids of the words that start with `prefix`."""
        return range(self.rank(prefix), self.rank(prefix + AFTER_ALL))

    def words(self, ids: range) -> list[bytes]:
        """The words with the given ids."""
        blocks = range(ids.start // BLOCK, -(-ids.stop // BLOCK))
        words = b"".join(map(self._lines, blocks)).split(b"\n")
        return words[ids.start % BLOCK :][: len(ids)]

    def matching(self, pattern: str) -> Array:
        """The ids of all words that a pattern with `*` and `?` matches (int64, ascending)."""
        prefix = WILDCARDS.split(pattern, 1)[0]
        ids = self.starting_with(prefix.encode())
        if pattern == prefix + "*":
            return np.arange(ids.start, ids.stop)
        found = [NONE]
        for first, lines in self._passes(ids):
            block = np.frombuffer(lines, np.uint8)
            bounds = np.concatenate(([0], (block == ord("\n")).nonzero()[0] + 1))
            found.append(first + lines_matching(block, bounds, pattern))
        return joined(found)

    def similar(self, word: str, edits: int, prefix: str = "") -> list[tuple[int, str, int]]:
        """The id, text and distance of each word within `edits` typos that starts with `prefix`."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = []
        for first, lines in self._passes(self.starting_with(prefix.encode())):
            words = lines.decode().split("\n")[:-1]
            near = process.extract(word, words, scorer=OSA.distance, score_cutoff=edits, limit=None)
            found += [(first + line, text, int(distance)) for text, distance, line in near]
        return sorted(entry for entry in found if entry[1].startswith(prefix))

    def _passes(self, ids: range) -> Iterator[tuple[int, bytes]]:
        """The blocks that hold the ids, many at a time, each lot with its first id."""
        end = -(-ids.stop // BLOCK)
        for start in range(ids.start // BLOCK, end, _BLOCKS_PER_PASS):
            blocks = range(start, min(start + _BLOCKS_PER_PASS, end))
            yield start * BLOCK, b"".join(map(self._lines, blocks))

    def _lines(self, block: int) -> bytes:
        return decompress(self._blocks.view(block))
