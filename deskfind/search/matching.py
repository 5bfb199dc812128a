"""Evaluates a query's Boolean structure over a snapshot."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from deskfind.arrays import Array
from deskfind.index.inversion import Field
from deskfind.query import tree
from deskfind.query.reading import reading
from deskfind.query.tree import And, Filter, Meant, Near, Node, Not, Optional, Or, Text
from deskfind.search.filtering import passing
from deskfind.search.lexicon import Lexicon
from deskfind.search.records import Clause

if TYPE_CHECKING:
    from deskfind.search.similarity import Similarity

PLAIN_FIELDS = (Field.BODY, Field.NAME, Field.TITLE, Field.FOLDER)

_CLAUSE_HEADS = {And: "all of", Or: "any of", Not: "not", Optional: "preferably"}


def fields_of(node: Text | Near) -> tuple[Field, ...]:
    """Where a word is looked for. A field named on one side of a nearness holds for both."""
    named = (part.field for part in tree.walk(node) if isinstance(part, Text) and part.field)
    return tuple(Field[name.upper()] for name in dict.fromkeys(named)) or PLAIN_FIELDS


class Matching:
    """Masks are over all of the snapshot's documents, and only say something of the live ones."""

    def __init__(self, lexicon: Lexicon, roots: Sequence[str]) -> None:
        self.lexicon = lexicon
        self.snapshot = lexicon.snapshot
        self.roots = roots
        self.similarity: Similarity | None = None
        """Set where the model ranks by meaning."""
        self._filters: dict[Filter, Array] = {}

    def docs(self, node: Node) -> Array:
        """The live documents that match (int64, ascending)."""
        mask = self.mask(node)
        if self.snapshot.has_deletions:
            mask &= self.snapshot.live
        return mask.nonzero()[0]

    def mask(self, node: Node) -> Array:
        """A new mask of the documents that match."""
        count = self.snapshot.count
        if isinstance(node, And) and node.children:
            mask = self.mask(node.children[0])
            for child in node.children[1:]:
                mask &= self.mask(child)
            return mask
        if isinstance(node, And | Optional):
            return np.ones(count, np.bool_)
        if isinstance(node, Not):
            return ~self.mask(node.child)
        mask = np.zeros(count, np.bool_)
        self._add(node, mask)
        return mask

    def clauses(self, node: Node, doc: int) -> Clause:
        """The expression, with each clause marked as one document meets it or not."""
        children = tree.children_of(node)
        if type(node) not in _CLAUSE_HEADS and children and not isinstance(node, Near | Meant):
            return self.clauses(children[0], doc)
        met = bool(self.mask(node.child if isinstance(node, Optional) else node)[doc])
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

    def _add(self, node: Node, mask: Array) -> None:
        if isinstance(node, Text | Near):
            matcher = self.lexicon.widest(node)
            for field in fields_of(node):
                if field in matcher.fields:
                    mask[matcher.postings(field).docs] = True
        elif isinstance(node, Filter):
            if node not in self._filters:
                self._filters[node] = passing(self.snapshot, node, self.roots)
            mask |= self._filters[node]
        elif isinstance(node, Meant):
            assert self.similarity
            mask |= self.similarity.mask()
            self._add(node.enough, mask)
        elif isinstance(node, And | Not | Optional):
            mask |= self.mask(node)
        else:
            for child in tree.children_of(node):
                self._add(child, mask)
