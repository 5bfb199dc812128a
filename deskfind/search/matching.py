"""Evaluates a query's Boolean structure over a snapshot."""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from deskfind.arrays import Array
from deskfind.index.inversion import Field
from deskfind.query import tree
from deskfind.query.reading import reading
from deskfind.query.tree import And, Filter, Meant, Near, Node, Not, Optional, Or, Text
from deskfind.search.doc_sets import both, either, without
from deskfind.search.filtering import passing
from deskfind.search.lexicon import Lexicon
from deskfind.search.records import Clause

if TYPE_CHECKING:
    from deskfind.search.similarity import Similarity

PLAIN_FIELDS = (Field.BODY, Field.NAME, Field.TITLE, Field.FOLDER)

_CLAUSE_HEADS = {And: "all of", Or: "any of", Not: "not", Optional: "preferably"}


def fields_of(node: Text | Near) -> tuple[Field, ...]:
    """Where a word is looked for. A field named on one side of a nearness holds for both."""
    if isinstance(node, Text) and not node.field:
        return PLAIN_FIELDS
    named = (part.field for part in tree.walk(node) if isinstance(part, Text) and part.field)
    return tuple(Field[name.upper()] for name in dict.fromkeys(named)) or PLAIN_FIELDS


class Matching:
    """Lives for one search."""

    def __init__(self, lexicon: Lexicon, roots: Sequence[str]) -> None:
        self.lexicon = lexicon
        self.snapshot = lexicon.snapshot
        self.roots = roots
        self.similarity: Similarity | None = None
        """Set where the model ranks by meaning."""
        self._filters: dict[Filter, Array] = {}

    def docs(self, node: Node) -> Array:
        """The live documents that match (int64, ascending). The array may be shared."""
        return either(self._sets(node))

    def clauses(self, node: Node, doc: int) -> Clause:
        """The expression, with each clause marked as one document meets it or not."""
        children = tree.children_of(node)
        if type(node) not in _CLAUSE_HEADS and children and not isinstance(node, Near | Meant):
            return self.clauses(children[0], doc)
        met = doc in self.docs(node.child if isinstance(node, Optional) else node)
        if (
            not children
            or isinstance(node, Near | Meant)
            or (len(children) == 1 and not tree.children_of(children[0]))
        ):
            return Clause(reading(node), met, reading(node))
        inner = []
        for child in children:
            inner.append(self.clauses(child, doc))
        return Clause(_CLAUSE_HEADS[type(node)], met, reading(node), tuple(inner))

    def _sets(self, node: Node) -> list[Array]:
        """Sets whose union is what matches. A large union costs much, and is often not needed."""
        if isinstance(node, Text | Near):
            matcher = self.lexicon.widest(node)
            return [matcher.postings(f).docs for f in fields_of(node) if f in matcher.fields]
        if isinstance(node, And | Not | Filter | Optional):
            return [self._passing_all(node.children if isinstance(node, And) else (node,))]
        if isinstance(node, Meant):
            assert self.similarity
            return [self.similarity.mask().nonzero()[0], *self._sets(node.enough)]
        found = []
        for child in tree.children_of(node):
            found += self._sets(child)
        return found

    def _passing_all(self, nodes: Sequence[Node]) -> Array:
        """Starts from the smallest set of the words, or else from every document."""
        wanted, unwanted, masks = [], [], []
        for node in nodes:
            if isinstance(node, Filter):
                masks.append(self._passing(node))
            elif isinstance(node, Not):
                unwanted += self._sets(node.child)
            elif not isinstance(node, Optional):
                wanted.append(self._sets(node))
        if wanted:
            fewest, *others = sorted(wanted, key=lambda sets: sum(map(len, sets)))
            docs = either(fewest)
            for sets in others:
                docs = either([both(docs, own) for own in sets])
            for mask in masks:
                docs = docs[mask.take(docs)]
            return reduce(without, unwanted, docs)
        mask = reduce(np.logical_and, masks, self.snapshot.live.copy())
        for docs in unwanted:
            mask[docs] = False
        return mask.nonzero()[0]

    def _passing(self, node: Filter) -> Array:
        if node not in self._filters:
            self._filters[node] = passing(self.snapshot, node, self.roots)
        return self._filters[node]
