"""Passage vectors, in immutable files beside the segments.

A row belongs to a text, not to a path, so moving or copying a file leaves its vectors as they are.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from deskfind.arrays import Array, joined, locate, offsets, run_starts
from deskfind.index.sections import SectionFile, Sections
from deskfind.index.snapshot import Snapshot
from deskfind.meaning import shortlist

SHORTLIST = 10_000
"""Among more than twice this many rows, about this many are compared exactly."""
_ROLE = "vectors"
_ROWS_PER_PASS = 256
"""Few enough that their floats stay in the processor's cache."""
_COLUMNS = {"text_key": "u8", "start": "u4", "size": "u2", "passage_key": "u8", "scale": "f4"}


class Row(NamedTuple):
    """One passage: a range of the text with a key, and its vector as `codes * scale`."""

    text_key: int
    start: int
    size: int
    passage_key: int
    scale: float
    codes: Array


def quantised(vector: Array) -> tuple[float, Array]:
    """A scale, and the vector in that unit as int8."""
    scale = float(np.abs(vector).max()) / 127
    return scale, np.rint(vector / (scale or 1)).astype(np.int8)


def role_prefix(model: str | None = None) -> str:
    """How the roles of vector files start in the manifest: of one model's, or of all."""
    return _ROLE if model is None else f"{_ROLE} {xxh3_64_hexdigest(ascii(model).encode())} "


def vector_sections(rows: Sequence[Row]) -> Sections:
    """The sections of a file with these rows."""
    columns = zip(_COLUMNS.items(), zip(*rows, strict=True), strict=False)
    sections = {name: [np.array(values, dtype)] for (name, dtype), values in columns}
    return sections | code_sections([np.array([row.codes for row in rows])])


def merged_sections(sources: Sequence[tuple[SectionFile, Array]]) -> Sections:
    """The sections of a file with each source's rows that its mask keeps."""
    sections = {name: [file[name].whole()[kept] for file, kept in sources] for name in _COLUMNS}
    return sections | code_sections([_codes(file)[kept] for file, kept in sources])


def code_sections(pieces: list[Array]) -> Sections:
    """The sections for int8 vectors, given as rows in one or more pieces."""
    signs = np.concatenate([shortlist.sign_bits(piece) for piece in pieces], axis=1)
    return {"codes": [piece.ravel() for piece in pieces], "signs": [signs.ravel()]}


def _codes(file: SectionFile) -> Array:
    return file["codes"].whole().reshape(len(file["scale"]), -1)


class Vectors:
    """One model's rows in a snapshot, numbered through all files."""

    def __init__(self, snapshot: Snapshot, model: str) -> None:
        self._snapshot = snapshot
        prefix = role_prefix(model)
        self._files = [file for role, file in snapshot.extras.items() if role.startswith(prefix)]
        self._bases = offsets(np.array([len(file["scale"]) for file in self._files], np.int64))
        self._columns: dict[str, Array] = {}

    @classmethod
    def of(cls, snapshot: Snapshot, model: str) -> "Vectors":
        """The instance that a snapshot's users share."""
        return snapshot.derived((_ROLE, model), lambda: cls(snapshot, model))

    def column(self, name: str) -> Array:
        """One field of all rows."""
        if name not in self._columns:
            pieces = [file[name].whole() for file in self._files]
            self._columns[name] = joined(pieces or [np.empty(0, _COLUMNS[name])])
        return self._columns[name]

    def codes(self, row: int) -> Array:
        """One row's vector, in units of its scale."""
        index = int(self._bases.searchsorted(row, "right")) - 1
        file, own = self._files[index], row - int(self._bases[index])
        width = len(file["codes"]) // len(file["scale"])
        return file["codes"].slice(own * width, (own + 1) * width)

    def rows_of(self, doc: int) -> Array:
        """The rows of a document's text, in the order of the text (int64)."""
        order, starts, texts = self._groups
        if (text := texts[doc]) < 0:
            return order[:0]
        rows = order[starts[text] : starts[text + 1]]
        return rows.take(self.column("start").take(rows).argsort())

    def similarities(self, vector: Array) -> Array:
        """The cosine of every row with a unit vector (float32); 0 for one off the shortlist."""
        result, rows = np.zeros(self._bases[-1], np.float32), np.arange(self._bases[-1])
        if len(rows) > 2 * SHORTLIST:
            signs = (file["signs"].whole().reshape(-1, len(file["scale"])) for file in self._files)
            counts = joined([shortlist.disagreements(own, vector) for own in signs])
            rows = shortlist.fewest(counts, SHORTLIST)
        cuts = rows.searchsorted(self._bases).tolist()
        for file, base, first, end in zip(self._files, self._bases, cuts, cuts[1:], strict=False):
            codes = _codes(file)
            for start in range(first, end, _ROWS_PER_PASS):
                some = rows[start : min(start + _ROWS_PER_PASS, end)]
                # Unlike a matrix product, this gives a row the same result wherever it is stored.
                result[some] = np.vecdot(codes.take(some - base, axis=0).astype(np.float32), vector)
        result[rows] *= self.column("scale").take(rows)
        return result

    def best_by_document(self, cosines: Array) -> Array:
        """Each document's highest cosine of a row, at least 0; NaN if it has no row (float32)."""
        _, starts, texts = self._groups
        best, rows = np.zeros(len(starts), np.float32), (cosines > 0).nonzero()[0]
        np.maximum.at(best, self._text_of_row.take(rows), cosines.take(rows))
        best[-1] = np.nan
        return best.take(texts)

    @cached_property
    def bytes_left(self) -> Array:
        """How much of each live document's text has no vector yet."""
        _, starts, texts = self._groups
        done = np.bincount(self._text_of_row, self.column("size"), len(starts)).take(texts)
        left: Array = np.maximum(self._snapshot.column("text_size") - done, 0).astype(np.int64)
        left *= self._snapshot.live
        return left

    @cached_property
    def _text_of_row(self) -> Array:
        order, starts, _ = self._groups
        texts = np.empty(len(order), np.int64)
        texts[order] = np.arange(len(starts) - 1).repeat(np.diff(starts))
        return texts

    @cached_property
    def _groups(self) -> tuple[Array, Array, Array]:
        """The rows ordered by text, where each text starts, and each document's text."""
        order = self.column("text_key").argsort()
        keys = self.column("text_key").take(order)
        starts = run_starts(keys)
        found, places = locate(keys.take(starts), self._snapshot.column("text_key"))
        texts = np.full(self._snapshot.count, -1)
        texts[found] = places
        return order, np.append(starts, len(order)), texts
