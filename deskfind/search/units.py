"""The things in a query that are scored and highlighted: its words, phrases and nearnesses."""

from collections.abc import Iterator
from dataclasses import dataclass

from deskfind.arrays import Array
from deskfind.index.inversion import Field
from deskfind.query import tree
from deskfind.query.reading import reading
from deskfind.query.tree import Near, Node, Not, Or, Text, Weighted
from deskfind.search.doc_sets import either
from deskfind.search.lexicon import Lexicon
from deskfind.search.matchers import Matcher
from deskfind.search.matching import fields_of
from deskfind.search.occurrences import NO_POSTINGS, Postings
from deskfind.text.folding import readable

_HEAVIEST = 1e9


@dataclass(slots=True)
class Unit:
    """One that is typed twice is one unit of twice the weight."""

    index: int
    node: Text | Near
    weight: float
    fields: tuple[Field, ...]
    whole: Matcher
    widest: Matcher
    """`whole` with the words that it begins or is a misspelling of, if those are asked for."""
    is_alternative: bool
    """It stands under a typed OR."""

    def postings(self, field: Field, widest: bool) -> Postings:
        """Its postings in a field, if that is one of its own."""
        matcher = self.widest if widest else self.whole
        return matcher.postings(field) if field in self.fields else NO_POSTINGS

    def docs(self, widest: bool) -> Array:
        """The documents that have it in any of its fields."""
        return either([self.postings(field, widest).docs for field in self.fields])

    @property
    def label(self) -> str:
        """Its name in an explanation."""
        node = self.node
        if isinstance(node, Near):
            return reading(node)
        return f"“{node.text}”" if node.quoted else node.text

    @property
    def origin(self) -> str:
        """Why it is in the query, if the user did not type it."""
        return self.node.origin if isinstance(self.node, Text) else ""

    @property
    def is_common(self) -> bool:
        """Whether it is a plain word like 'the' or 'what'."""
        return isinstance(self.node, Text) and self.node.is_common


def units_of(root: Node, lexicon: Lexicon) -> list[Unit]:
    """The units that count for a document, in the order typed. Negated ones do not."""
    units: dict[tuple[Matcher, tuple[Field, ...], object], Unit] = {}
    for node, weight, is_alternative in positive_leaves(root):
        widest, fields = lexicon.widest(node), fields_of(node)
        key = widest, fields, node.tokens if isinstance(node, Text) else None
        if key in units:
            units[key].weight += weight
        else:
            units[key] = Unit(
                len(units), node, weight, fields, lexicon.whole(node), widest, is_alternative
            )
    return list(units.values())


def typed_text(root: Node) -> str:
    """The words and phrases that the user asked for, without operators."""
    leaves = (node for node, _, _ in positive_leaves(root))
    return readable(" ".join(n.text for n in leaves if isinstance(n, Text) and not n.origin))


def positive_leaves(root: Node) -> Iterator[tuple[Text | Near, float, bool]]:
    """Each leaf under an even number of NOTs, its weight, and whether a typed OR is above it."""
    waiting = [(root, 1.0, True, False)]
    while waiting:
        node, weight, is_positive, is_alternative = waiting.pop()
        if isinstance(node, Text | Near):
            if is_positive:
                yield node, weight, is_alternative
            continue
        weight = min(weight * node.weight, _HEAVIEST) if isinstance(node, Weighted) else weight
        is_positive ^= isinstance(node, Not)
        is_alternative |= isinstance(node, Or) and node.typed
        waiting += [(c, weight, is_positive, is_alternative) for c in tree.children_of(node)[::-1]]
