"""The parts of a score: for all hits at once while ranking, and for one hit in an explanation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from deskfind.arrays import Array, locate
from deskfind.search import formulas


@dataclass(frozen=True, slots=True)
class Basis:
    """What a word's part is made from that is the same for every file."""

    scheme: str
    """bm25, tfidf or cosine."""
    weight: float
    rarity: float
    files_with: int
    files: int
    """Of those with words in the field."""
    average_words: float
    k1: float
    b: float


@dataclass(slots=True, unsafe_hash=True)
class Part:
    """One term of a hit's score. With a basis, it is weight × rarity × repetition × length."""

    label: str
    value: float
    kind: str
    """A field's name, or exact, nearness, loose, whole, links, meaning or rerank."""
    word: int | None = None
    """Which of the results' `words` it belongs to."""
    basis: Basis | None = None
    count: int = 0
    """How often the word occurs in the field."""
    words: int = 0
    """The field's length."""

    @property
    def repetition(self) -> float:
        """The factor for how often the word occurs."""
        assert self.basis
        if self.basis.scheme == "bm25":
            return formulas.repetition(float(self.count), self.basis.k1)
        return self.count

    @property
    def length(self) -> float:
        """The factor for the file's length: what remains. In BM25 it is 1 for an average file."""
        assert self.basis
        others = self.basis.weight * self.basis.rarity * self.repetition
        return self.value / others if others else 1.0


class Contribution(NamedTuple):
    """One part, for those of the scored documents that have it."""

    label: str
    kind: str
    word: int | None
    slots: Array
    """Indices into the scored documents, ascending."""
    values: Array
    basis: Basis | None = None
    counts: Array | None = None
    lengths: Array | None = None
    exact: "Callable[[Array], Contribution] | None" = None
    """Set for a costly part, whose values are then ceilings. Gives it for ascending documents."""

    def among(self, scored: Array, wanted: Array) -> "Contribution":
        """The part for some of the scored documents, with slots that index those."""
        found, slots = locate(wanted, scored.take(self.slots))
        counts, lengths = (a if a is None else a[found] for a in (self.counts, self.lengths))
        return self._replace(slots=slots, values=self.values[found], counts=counts, lengths=lengths)

    def parts(self, slots: Array) -> list[tuple[int, Part]]:
        """The part of each of the given documents that has one, with its index among them."""
        found, places = locate(self.slots, slots)
        if not len(places):
            return []
        values = self.values.take(places).tolist()
        counts = lengths = [0] * len(values)
        if self.counts is not None and self.lengths is not None:
            counts, lengths = self.counts.take(places).tolist(), self.lengths.take(places).tolist()
        label, kind, word, basis = self.label, self.kind, self.word, self.basis
        rows = zip(found.nonzero()[0].tolist(), values, counts, lengths, strict=True)
        return [(i, Part(label, value, kind, word, basis, n, size)) for i, value, n, size in rows]
