"""What a window asks of a ranking besides its hits: rows, counts, previews and suggestions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deskfind.arrays import NONE, Array, run_starts
from deskfind.index.link_graph import linking_to
from deskfind.query import tree
from deskfind.query.tree import Text
from deskfind.search import facets
from deskfind.search.facets import Facets
from deskfind.search.folders import FolderCounts, folders_named
from deskfind.search.options import DocumentKey
from deskfind.search.preview import Mark, Preview, name_marks
from deskfind.search.ranking import Ranking
from deskfind.search.records import Hit
from deskfind.search.related import telling_words
from deskfind.text.folding import readable

_MOST_COPIES_LISTED = 100


@dataclass(frozen=True, slots=True)
class Row:
    """The best placed of some identical hits."""

    hit: Hit
    place: int
    """The hit's place among all hits, from 0."""
    name_marks: tuple[Mark, ...]
    """What matched in `readable(hit.name)`."""
    copies: int
    """How many other hits have the same content."""


class Browser:
    """Like its ranking, it may be used from any thread, but from one at a time."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._snapshot, self._plan = ranking.snapshot, ranking.plan
        self._places = NONE
        """The place of each row that has been worked out."""

    @cached_property
    def row_count(self) -> int:
        """The number of hits, with identical copies counted once."""
        digests = self._sorted_digests
        unknown = int(digests.searchsorted(np.uint64(0), "right"))
        return unknown + len(run_starts(digests[unknown:]))

    def rows(self, start: int, stop: int) -> list[Row]:
        """The rows from `start` up to `stop`, with snippets."""
        places = self._first_places(stop)[start:stop]
        slots = self.ranking.order(int(places.max(initial=-1)) + 1).take(places)
        hits, docs = self.ranking.describe(slots), self.ranking.docs.take(slots)
        order = docs.argsort()
        names = [readable(hits[index].name) for index in order.tolist()]
        marks = dict(
            zip(
                order.tolist(), name_marks(self.ranking.units, docs.take(order), names), strict=True
            )
        )
        own, digests = self._digests.take(slots), self._sorted_digests
        copies = np.where(
            own == 0, 0, digests.searchsorted(own, "right") - digests.searchsorted(own) - 1
        )
        return [
            Row(hit, place, tuple(marks[index]), count)
            for index, (hit, place, count) in enumerate(
                zip(hits, places.tolist(), copies.tolist(), strict=True)
            )
        ]

    def row_of(self, key: DocumentKey) -> int | None:
        """The row that shows a document or a copy of it, if it is a hit."""
        if (slot := self.ranking.slot(key)) is None:
            return None
        place = self.ranking.place(slot)
        if digest := self._digests[slot]:
            place = int((self._digests.take(self.ranking.order(place + 1)) == digest).argmax())
        return int(self._first_places(min(place + 1, self.row_count)).searchsorted(place))

    def copies(self, key: DocumentKey) -> list[Hit]:
        """The first hundred other hits with a hit's content, by path."""
        slot = self.ranking.slot(key)
        if slot is None or not self._digests[slot]:
            return []
        slots = (self._digests == self._digests[slot]).nonzero()[0]
        hits = self.ranking.describe(slots[slots != slot][:_MOST_COPIES_LISTED], snippets=False)
        return sorted(hits, key=lambda hit: hit.key)

    def preview(self, key: DocumentKey) -> Preview | None:
        """A document's text with the query's matches, if it is in the index."""
        doc = self._snapshot.find(*key)
        if doc is None:
            return None
        similarity, units = self._plan.matching.similarity, self.ranking.units
        closest = similarity.best_passages(doc, 1) if similarity else []
        if closest:
            return Preview(
                self._snapshot, [u for u in units if not u.is_common], doc, closest[0][:2]
            )
        return Preview(self._snapshot, units, doc)

    def links_to(self, key: DocumentKey) -> list[str]:
        """The paths of the indexed files that link to a file, sorted."""
        doc = self._snapshot.find(key[0])
        return [] if doc is None else sorted(self._snapshot.paths(linking_to(self._snapshot, doc)))

    def facets(self) -> Facets:
        """Live counts for the filters."""
        plan, snapshot = self._plan, self._snapshot
        chosen = dict(plan.options.filters)

        def docs(name: str) -> Array:
            return plan.docs(plan.without_filter(name)) if name in chosen else self.ranking.docs

        return Facets(
            kinds=facets.kind_counts(snapshot, docs("type")),
            sizes=facets.size_counts(snapshot, docs("size")),
            dates=facets.date_counts(snapshot, docs("date"), chosen.get("date", "")),
            folders=FolderCounts(snapshot, docs("dir")),
        )

    def matching_folders(self, count: int = 5) -> list[str]:
        """Folders with files in the index whose own name holds all the plain words typed."""
        nodes = (
            node for item in tree.split_plain(self._plan.wanted)[0] for node in tree.walk(item)
        )
        words = [node.text for node in nodes if isinstance(node, Text) and not node.origin]
        return folders_named(self._snapshot, self._plan.matching.roots, words, count)

    def suggested_words(self, count: int = 8) -> list[str]:
        """Words to add, from the documents that the options mark as relevant."""
        options, snapshot = self._plan.options, self._snapshot
        known = [
            t.word for n in tree.walk(self._plan.root) if isinstance(n, Text) for t in n.tokens
        ]
        marked = (snapshot.find_all(keys) for keys in (options.relevant, options.not_relevant))
        return telling_words(self._plan.matching.lexicon, next(marked), next(marked), known, count)

    @cached_property
    def _digests(self) -> Array:
        return self._snapshot.values("digest", self.ranking.docs)

    @cached_property
    def _sorted_digests(self) -> Array:
        return np.sort(self._digests)

    def _first_places(self, rows: int) -> Array:
        count = rows
        while len(self._places) < min(rows, self.row_count):
            digests = self._digests.take(self.ranking.order(count))
            is_first = digests == 0
            is_first[np.unique(digests, return_index=True)[1]] = True
            self._places, count = is_first.nonzero()[0], count * 2
        return self._places
