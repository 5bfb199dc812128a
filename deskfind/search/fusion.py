"""The models that rank by meaning: alone, and added to the standard model."""

from functools import reduce

import numpy as np

from deskfind.arrays import NONE, Array
from deskfind.index.inversion import Field
from deskfind.search.doc_sets import both, either
from deskfind.search.parts import Contribution
from deskfind.search.scoring import Scoring
from deskfind.search.standard import standard
from deskfind.search.units import Unit

UNRELATED = 0.25
"""A cosine below this is no match by meaning, and is worth nothing."""
CLOSE = 0.35
"""If the best cosine is less than this, even it is not worth the full weight."""
RARE = 10
"""A word is rare if at most this many files have it."""
_FEW_WORDS = 3
_LABEL = "close in meaning"


def meaning(scoring: Scoring) -> list[Contribution]:
    """The cosine of the closest passage."""
    assert scoring.similarity
    cosines = scoring.similarity.by_doc.take(scoring.docs).astype(np.float64)
    slots = (cosines > 0).nonzero()[0]
    return [Contribution(_LABEL, "meaning", None, slots, cosines.take(slots))]


def hybrid(scoring: Scoring) -> list[Contribution]:
    """The standard parts, and one for meaning on their scale.

    The closest passage is worth as much as the best score by words. That is taken over all
    files that have a word of the query, so filters change no score.
    """
    similarity = scoring.similarity
    assert similarity
    telling = [u for u in scoring.units if not u.is_common] or scoring.units
    worded = either([unit.docs(True) for unit in telling])
    everyone = scoring.among(either([worded, scoring.docs]))
    parts = [part.exact(everyone.docs) if part.exact else part for part in standard(everyone)]
    by_words = everyone.total([part for part in parts if part.kind != "whole"])
    in_worded = everyone.docs.searchsorted(worded)
    full = max(float(by_words.take(in_worded).max(initial=1)), _worth_of_words(scoring, telling))

    cosines = similarity.by_doc.take(everyone.docs).astype(np.float64)
    waiting = np.zeros(len(cosines), np.bool_)
    waiting[in_worded] = np.isnan(cosines.take(in_worded))
    if waiting.any():
        cosines[waiting] = _cosines_by_rank(
            by_words[waiting], by_words.take(in_worded), similarity.by_doc
        )
    values = (cosines - UNRELATED) * (full / (max(similarity.best, CLOSE) - UNRELATED))
    for label, chosen in ((_LABEL, ~waiting), ("meaning, estimated from its words", waiting)):
        slots = (chosen & (values > 0)).nonzero()[0]
        parts.append(Contribution(label, "meaning", None, slots, values.take(slots)))

    # What was typed exactly must lead, whatever meaning adds to the others.
    lead = 2 * full
    parts = [p._replace(values=p.values + 2 * lead) if p.kind == "whole" else p for p in parts]
    exact = _with_rare_words(scoring)
    parts.append(
        Contribution(
            "it has your rare words",
            "whole",
            None,
            everyone.docs.searchsorted(exact),
            np.full(len(exact), lead),
        )
    )
    return [part.among(everyone.docs, scoring.docs) for part in parts]


def _worth_of_words(scoring: Scoring, units: list[Unit]) -> float:
    """About what a file with a few of the words would score, even where no file has them."""
    found = (scoring.basis(Field.BODY, unit.postings(Field.BODY, True), 1) for unit in units)
    rarities = [basis.rarity for basis in found] or [0]
    return sum(rarities) / len(rarities) * min(len(rarities), _FEW_WORDS)


def _cosines_by_rank(scores: Array, all_scores: Array, all_cosines: Array) -> Array:
    """For files with no vector yet: the n-th best by words is taken to be n-th best by meaning."""
    ranks = len(all_scores) - np.sort(all_scores).searchsorted(scores, "right")
    return np.append(-np.sort(-all_cosines[all_cosines > 0]), 0).take(ranks, mode="clip")


def _with_rare_words(scoring: Scoring) -> Array:
    """The files that have every typed word that says something, if one of those is rare."""
    typed = [unit for unit in scoring.units if not (unit.is_common or unit.origin)]
    holders = [unit.docs(False) for unit in typed]
    return reduce(both, holders) if any(len(docs) <= RARE for docs in holders) else NONE
