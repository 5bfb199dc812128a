"""One search over one snapshot: scored at once, then ordered and described as far as is asked."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from deskfind.arrays import NONE, Array, locate
from deskfind.extract.kinds import Kind
from deskfind.query.reading import reading
from deskfind.query.tree import Hint
from deskfind.search.models import MODELS
from deskfind.search.options import DocumentKey
from deskfind.search.ordering import first_in_order
from deskfind.search.parts import Part
from deskfind.search.plan import Plan
from deskfind.search.records import Clause, Explanation, Hit, Results, Snippet, Word
from deskfind.search.scores import Scores
from deskfind.search.scoring import Scoring
from deskfind.search.snippets import snippets_for
from deskfind.search.units import typed_text, units_of

if TYPE_CHECKING:
    from deskfind.search.passages import Passage

_KIND_NAMES = [kind.name.lower() for kind in Kind]
_HITS_PER_PASS = 500


class Ranking:
    """It holds its snapshot, so all its answers agree however the index changes meanwhile."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.snapshot = plan.matching.snapshot
        self.model = plan.model
        self.reading = reading(plan.root)
        self.hints: tuple[Hint, ...] = plan.hints
        self.docs = plan.docs(plan.root)
        """The hits (int64, ascending). A slot is an index into this."""
        self.total = len(self.docs)
        self.units = units_of(plan.root, plan.matching.lexicon)
        self.words = tuple(Word(unit.label, unit.origin) for unit in self.units)
        self._scoring = scoring = Scoring(
            plan.matching, plan.root, self.units, self.docs, plan.options
        )
        self.scores = Scores(scoring, MODELS[self.model](scoring) if self.total else [])
        self._order = NONE
        if plan.options.rerank and self.total and (asked := typed_text(plan.root)):
            from deskfind.search.passages import RERANKED, reranked

            top = first_in_order(self.snapshot, self.docs, self.scores, "relevance", RERANKED)
            self.scores.add(reranked(scoring, asked, top, float(self.scores.leading(1).max())))

    @cached_property
    def best_score(self) -> float:
        """The highest score, which sets one scale for all bars."""
        return float(self.scores.leading(1).max(initial=0))

    def order(self, count: int) -> Array:
        """The slots of the first `count` hits, in order."""
        if len(self._order) < min(count, self.total):
            wanted = max(count, 4 * len(self._order))
            self._order = first_in_order(
                self.snapshot, self.docs, self.scores, self.plan.sort, wanted
            )
        return self._order[:count]

    def hits(self, start: int = 0, stop: int | None = None, *, snippets: bool = True) -> list[Hit]:
        """The hits at the places `start` up to `stop`, counted from 0."""
        return self.describe(
            self.order(self.total if stop is None else stop)[start:], snippets=snippets
        )

    def results(self, limit: int | None, *, snippets: bool = True) -> Results:
        """The first hits, or with none at all, what might be tried instead."""
        hits = self.hits(0, limit, snippets=snippets)
        results = Results(self.total, self.reading, self.hints, hits, self.words, self.model)
        if self.total:
            return results
        from deskfind.search import advice

        plan = self.plan
        hints = [*self.hints, *advice.culprits(plan.matching, plan.root, plan.text)]
        if spelling := advice.respelled(plan.matching, plan.root, plan.text):
            hints.append(Hint(f"Did you mean: {spelling}", 0, len(plan.text)))
        partial = self.with_some_words()
        some = tuple(partial.hits(0, min(limit or 20, 20), snippets=snippets)) if partial else ()
        return replace(results, hints=tuple(hints), spelling=spelling, partial=some)

    def passages(self, count: int | None) -> list["Passage"]:
        """The best whole passages of the first hits, best first."""
        from deskfind.search.passages import Passage, best_passages

        slots = self.order(count or self.total)
        found = [
            Passage(hit.path, hit.inside, page, hit.score * share, text)
            for hit, doc in zip(
                self.describe(slots, snippets=False), self.docs.take(slots).tolist(), strict=True
            )
            for text, page, share in best_passages(self._scoring, doc)
        ]
        return sorted(found, key=lambda passage: -passage.score)[:count]

    def with_some_words(self) -> "Ranking | None":
        """The ranking that needs only some of the plain words, if that is another search."""
        plan = self.plan.with_any_words()
        return None if plan.wanted == self.plan.wanted or self.model == "boolean" else Ranking(plan)

    def summary(self, hit: Hit, place: int) -> str:
        """One sentence on why a hit has its place, counted from 0."""
        from deskfind.search.telling import summary

        return summary(hit, place, self.total, tuple(w.text for w in self.words), self.plan.sort)

    def slot(self, key: DocumentKey) -> int | None:
        """The slot of a document, if it is a hit."""
        doc = self.snapshot.find(*key)
        slots = locate(self.docs, np.array([-1 if doc is None else doc]))[1]
        return int(slots[0]) if len(slots) else None

    def place(self, slot: int) -> int:
        """A hit's place in the order, from 0."""
        count = max(len(self._order), 64)
        while not len(places := (self.order(count) == slot).nonzero()[0]):
            count *= 4
        return int(places[0])

    def clauses(self, key: DocumentKey) -> Clause | None:
        """The Boolean expression, with each clause marked met or not by a document."""
        doc = self.snapshot.find(*key)
        return None if doc is None else self.plan.matching.clauses(self.plan.root, doc)

    def describe(self, slots: Array, *, snippets: bool = True) -> list[Hit]:
        """The hits in the given slots, in the given order."""
        hits: list[Hit] = []
        if len(slots) > _HITS_PER_PASS:
            self.scores.of(slots)  # Costly parts are cheaper in one go.
        for start in range(0, len(slots), _HITS_PER_PASS):
            some = slots[start : start + _HITS_PER_PASS]
            ascending = np.sort(some)
            described = self._describe(ascending, snippets)
            hits += [described[index] for index in ascending.searchsorted(some).tolist()]
        return hits

    def _lead_with_meaning(
        self, snippets: dict[int, list[Snippet]], docs: Array, parts: list[list[Part]]
    ) -> None:
        """Where meaning gave a hit most of its score, its closest passage is its first snippet."""
        from deskfind.search.passages import meaning_snippet

        for doc, own in zip(docs.tolist(), parts, strict=True):
            surplus = sum(part.value if part.kind == "meaning" else -part.value for part in own)
            if surplus > 0 and (snippet := meaning_snippet(self._scoring, doc)):
                snippets[doc] = [
                    snippet,
                    *(s for s in snippets.get(doc, ()) if s.marks and not snippet.marks),
                ]

    def _describe(self, slots: Array, with_snippets: bool) -> list[Hit]:
        snapshot, docs = self.snapshot, self.docs.take(slots)
        parts = self.scores.parts(slots)
        snippets = snippets_for(snapshot, self.units, docs) if with_snippets else {}
        if with_snippets and self._scoring.similarity:
            self._lead_with_meaning(snippets, docs, parts)
        offline = snapshot.offline.take(docs).tolist()
        scores = self.scores.of(slots).tolist()
        hits = []
        for doc, score, is_offline, own in zip(docs.tolist(), scores, offline, parts, strict=True):
            segment, number = snapshot.locate(doc)
            (path, locator), (kind, size, date) = segment.address(number), segment.facts(number)
            hit = Hit(
                path,
                tuple(segment.details(number)["inside"]) if locator else (),
                score,
                is_offline,
                tuple(snippets.get(doc, ())),
                Explanation(tuple(own)),
                _KIND_NAMES[kind],
                size,
                date,
                locator,
            )
            hits.append(hit)
        return hits
