"""What every ranking model works with: the hits, the query's units, and BM25 over postings."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from deskfind.arrays import Array, locate
from deskfind.index.inversion import Field
from deskfind.query.tree import Node, Text
from deskfind.search import formulas
from deskfind.search.doc_sets import shared, shared_places
from deskfind.search.matching import Matching
from deskfind.search.occurrences import Postings
from deskfind.search.options import Options
from deskfind.search.parts import Basis, Contribution
from deskfind.search.units import Unit

_LOOSE_SHARE = 0.9


class Scoring:
    """Scores some documents. No value depends on which documents those are."""

    def __init__(
        self, matching: Matching, root: Node, units: list[Unit], docs: Array, options: Options
    ) -> None:
        self._matching = matching
        self.lexicon = matching.lexicon
        self.snapshot = matching.snapshot
        self.similarity = matching.similarity
        self.root = root
        self.docs = docs
        """int64, ascending."""
        self.options = options
        self.units = units
        self.telling_units = sum(not (unit.is_common or unit.origin) for unit in units)
        """How many units were typed that are not common words."""
        self._restricted: dict[int, tuple[Array, Postings, Postings]] = {}
        """By the id of the postings, which are held last so that it stays theirs."""

    def among(self, docs: Array) -> "Scoring":
        """The scoring of other documents for the same query."""
        return Scoring(self._matching, self.root, self.units, docs, self.options)

    def restrict(self, postings: Postings) -> tuple[Array, Postings]:
        """The postings of the scored documents, and the slot of each in `docs`."""
        if postings.docs is self.docs:
            return np.arange(len(self.docs)), postings
        if id(postings) not in self._restricted:
            slots, places = shared(self.docs, postings.docs)
            self._restricted[id(postings)] = slots, postings.take(places), postings
        return self._restricted[id(postings)][:2]

    def basis(self, field: Field, postings: Postings, weight: float) -> Basis:
        """BM25's basis for something with these postings, weighted by what the user has marked."""
        files, average, _ = self.snapshot.statistics(field)
        files_with, options = len(postings.docs), self.options
        rarity = formulas.rarity(files, files_with)
        if field is Field.BODY and (options.relevant or options.not_relevant):
            relevant, irrelevant = (
                (int(locate(postings.docs, m)[0].sum()), len(m)) for m in self._marked
            )
            rarity = formulas.feedback_rarity(files, files_with, relevant, irrelevant)
        return Basis("bm25", weight, rarity, files_with, files, average, options.k1, options.b)

    def bm25(
        self,
        label: str,
        kind: str,
        word: int | None,
        field: Field,
        postings: Postings,
        basis: Basis,
    ) -> Contribution:
        """The BM25 part for something with these postings in a field."""
        slots, (docs, counts) = self.restrict(postings)
        lengths = self.snapshot.statistics(field).lengths.take(docs)
        values = formulas.saturation(counts, lengths, basis.average_words, basis.k1, basis.b)
        values *= basis.weight * basis.rarity
        return Contribution(label, kind, word, slots, values, basis, counts, lengths)

    def total(self, contributions: list[Contribution]) -> Array:
        """The score of each document (float64)."""
        scores = np.zeros(len(self.docs))
        for part in contributions:
            if len(part.slots) == len(scores):
                scores += part.values
            else:
                np.add.at(scores, part.slots, part.values)
        return scores

    @cached_property
    def _marked(self) -> tuple[Array, Array]:
        find = self.snapshot.find_all
        return find(self.options.relevant), find(self.options.not_relevant)


UnitScorer = Callable[[Scoring, Unit, bool], list[Contribution]]
"""A unit's parts in one model: for its whole words, or with True for all that it matches."""


def unit_parts(scoring: Scoring, unit: Unit, score: UnitScorer) -> list[Contribution]:
    """A unit's parts. A prefix or a misspelling always scores below every whole word."""
    parts = score(scoring, unit, False)
    if unit.widest is unit.whole:
        return parts
    assert isinstance(unit.node, Text)
    label = f"spelled like {unit.label}" if unit.node.typos else f"{unit.label}…"
    has_whole = unit.docs(False)
    whole_slots = shared_places(scoring.docs, has_whole)
    if len(whole_slots) == len(has_whole):
        whole_scores = scoring.total(parts).take(whole_slots)
    else:
        others = scoring.among(has_whole)
        whole_scores = others.total(score(others, unit, False))
    ceiling = _LOOSE_SHARE * whole_scores.min(initial=np.inf, where=whole_scores > 0)
    typical = whole_scores.mean() if len(whole_scores) else 0

    def exact(docs: Array) -> Contribution:
        among = scoring.among(docs)
        values = among.total(score(among, unit, True))
        if typical:
            values *= ceiling / (values + typical)
        values[shared_places(docs, has_whole)] = 0
        slots = (values > 0).nonzero()[0]
        return Contribution(label, "loose", unit.index, slots, values.take(slots))

    if not typical:
        return [*parts, exact(scoring.docs)]
    lacks_whole = np.ones(len(scoring.docs), np.bool_)
    lacks_whole[whole_slots] = False
    slots = lacks_whole.nonzero()[0]
    at_best = Contribution(label, "loose", unit.index, slots, np.full(len(slots), ceiling))
    return [*parts, at_best._replace(exact=exact)]
