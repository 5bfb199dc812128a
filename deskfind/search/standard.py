"""The default model: BM25 on the body, plus parts for all else that makes a file the right one."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from deskfind.arrays import NONE, Array
from deskfind.index.inversion import Field
from deskfind.index.link_graph import LINKS, relative_ranks
from deskfind.query import tree
from deskfind.query.tree import Filter, Text
from deskfind.search.doc_sets import both, either, shared_places, without
from deskfind.search.matchers import Matcher, has_neighbour
from deskfind.search.occurrences import Postings
from deskfind.search.parts import Basis, Contribution
from deskfind.search.scoring import Scoring, unit_parts
from deskfind.search.units import Unit, positive_leaves
from deskfind.text.folding import fold_lines, whole_keys

COMMON_WEIGHT = 0.1
"""What words like 'what' and 'the' count for, beside words that say more."""
NEAR_DISTANCE = 3
"""Two words are near with at most this many others between them."""

_PLACES = {
    Field.BODY: "",
    Field.NAME: " in the name",
    Field.TITLE: " in the title",
    Field.FOLDER: " in the folder",
    Field.AUTHOR: " in the author",
    Field.FROM: " in the sender",
    Field.TO: " in the recipients",
    Field.SUBJECT: " in the subject",
}


def standard(scoring: Scoring) -> list[Contribution]:
    """The parts are separate and added, so each can be shown and weighted by itself."""
    parts = [part for unit in scoring.units for part in unit_parts(scoring, unit, _word_parts)]
    typed = [u for u in scoring.units if not (u.is_common or u.origin or u.is_alternative)]
    for first, second in pairwise(typed):
        parts += _nearness(scoring, first, second)
    if scoring.units:
        parts += _links(scoring)
    return parts + _whole_name(scoring, parts)


def _word_parts(scoring: Scoring, unit: Unit, widest: bool) -> list[Contribution]:
    """BM25 in each field that has the word, and a bonus there for the form that was typed."""
    weights, telling = scoring.options.weights, scoring.telling_units
    is_filler = bool(telling) and unit.is_common
    weight = unit.weight * (COMMON_WEIGHT if is_filler else 1)
    # The typed form leads where it is the whole query, and matters less with each further word.
    exact = weights.exact / max(telling, 1)
    as_typed = _as_typed(scoring, unit) if exact and not (widest or is_filler) else None
    parts = []
    for field in unit.fields:
        kind, postings = field.name.lower(), unit.postings(field, widest)
        share = getattr(weights, kind) if len(unit.fields) > 1 else 1.0
        if not (share and len(postings.docs)):
            continue
        basis, place = scoring.basis(field, postings, weight * share), _PLACES[field]
        parts.append(scoring.bm25(unit.label + place, kind, unit.index, field, postings, basis))
        if as_typed and len((typed := as_typed.postings(field)).docs):
            # With k1 = 0, one mention earns the whole bonus, however long the file is.
            basis = replace(basis, weight=basis.weight * exact, k1=0.0)
            label, part = f"{unit.label} as typed{place}", parts[-1]
            if len(typed.docs) < len(postings.docs):
                part = scoring.bm25(label, "exact", unit.index, field, typed, basis)
            values = np.full(len(part.slots), _ceiling(basis))
            parts.append(part._replace(label=label, kind="exact", values=values, basis=basis))
    return parts


def _as_typed(scoring: Scoring, unit: Unit) -> Matcher | None:
    """The exact form of a typed word that matches other forms too."""
    node = unit.node
    if not isinstance(node, Text) or node.quoted or node.has_wildcards or node.origin:
        return None
    return scoring.lexicon.as_typed(node)


def _nearness(scoring: Scoring, first: Unit, second: Unit) -> list[Contribution]:
    """BM25 over the times that the rarer word has the other close by, at the commoner's rarity."""
    weight = scoring.options.weights.nearness * min(first.weight, second.weight)
    rare, frequent = sorted((first, second), key=lambda u: len(u.postings(Field.BODY, False).docs))
    rare_postings, postings = rare.postings(Field.BODY, False), frequent.postings(Field.BODY, False)
    if not (weight and len(rare_postings.docs)):
        return []
    label, basis = f"{first.label} near {second.label}", scoring.basis(Field.BODY, postings, weight)

    def part(among: Scoring, near: Postings) -> Contribution:
        return among.bm25(label, "nearness", None, Field.BODY, near, basis)

    # At best, every mention of the rarer word is near the other.
    at_best = scoring.restrict(rare_postings)[1]
    at_best = at_best.take(shared_places(at_best.docs, scoring.restrict(postings)[1].docs))

    def exact(docs: Array) -> Contribution:
        holders = both(docs, at_best.docs)
        spans, others = (unit.whole.spans(Field.BODY, holders) for unit in (rare, frequent))
        near = spans.take(has_neighbour(spans, others, NEAR_DISTANCE)).postings()
        return part(scoring.among(docs), near)

    return [part(scoring, at_best)._replace(exact=exact)]


def _links(scoring: Scoring) -> list[Contribution]:
    """Only a page above the average gains, so a file without links counts as an average page."""
    weight = scoring.options.weights.links
    if not weight or LINKS not in scoring.snapshot.extras:
        return []
    ranks = relative_ranks(scoring.snapshot, scoring.docs)
    slots = (ranks > 1 + 1e-6).nonzero()[0]
    values = weight * _typical_rarity(scoring) * (1 - 1 / ranks.take(slots))
    return [Contribution("links from other files", "links", None, slots, values)]


def _typical_rarity(scoring: Scoring) -> float:
    """Keeps the links' part in proportion: at most 1, and less where the words score little."""
    found = (unit.postings(Field.BODY, True) for unit in scoring.units)
    return min(1.0, max(scoring.basis(Field.BODY, postings, 1).rarity for postings in found) / 2)


def _whole_name(scoring: Scoring, others: list[Contribution]) -> list[Contribution]:
    """A file whose name or title is the query gets more than all other parts could come to."""
    typed = [
        n.text for n, _, _ in positive_leaves(scoring.root) if isinstance(n, Text) and not n.origin
    ]
    typed = typed or [
        n.value for n in tree.walk(scoring.root) if isinstance(n, Filter) and n.name == "name"
    ]
    weights, key = scoring.options.weights, whole_keys(fold_lines(["".join(typed)]))[0]
    if not key or any("*" in text for text in typed):
        return []

    def typed_as(column: str) -> Array:
        return scoring.snapshot.having(column, key, scoring.docs)

    by_name = either([typed_as("name_key"), typed_as("stem_key")]) if weights.name else NONE
    by_title = without(typed_as("title_key"), by_name) if weights.title else NONE
    bonus = sum(_ceiling(part.basis) for part in others if part.basis) + weights.links or 1.0
    found = (("the name is your query", by_name), ("the title is your query", by_title))
    return [
        Contribution(label, "whole", None, slots, np.full(len(slots), bonus))
        for label, slots in found
        if len(slots)
    ]


def _ceiling(basis: Basis) -> float:
    return basis.weight * basis.rarity * (basis.k1 + 1)
