"""TF-IDF and the cosine model, on the body."""

import math
from functools import partial

import numpy as np

from deskfind.arrays import Array, distinct, joined, offsets, run_starts
from deskfind.index.inversion import SPAN_BITS, Field
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot
from deskfind.search import formulas
from deskfind.search.parts import Basis, Contribution
from deskfind.search.scoring import Scoring, unit_parts
from deskfind.search.units import Unit
from deskfind.text.stemming import stem_key

_BODY_WORD = Field.BODY << SPAN_BITS | 1
_WORDS_PER_PASS = 1 << 16


def tfidf(scoring: Scoring) -> list[Contribution]:
    """(tf / dl) · log10(N / df), summed over the query's terms."""
    return [part for unit in scoring.units for part in unit_parts(scoring, unit, _tfidf_unit)]


def cosine(scoring: Scoring) -> list[Contribution]:
    """The cosine between a document's TF-IDF vector and the query's term counts."""
    return [part for unit in scoring.units for part in unit_parts(scoring, unit, _cosine_unit)]


def _tfidf_unit(
    scoring: Scoring, unit: Unit, widest: bool, scheme: str = "tfidf"
) -> list[Contribution]:
    postings = unit.postings(Field.BODY, widest)
    if not len(postings.docs):
        return []
    files, average, all_lengths = scoring.snapshot.statistics(Field.BODY)
    rarity = formulas.classic_rarity(files, len(postings.docs))
    basis = Basis(scheme, unit.weight, rarity, len(postings.docs), files, average, 0, 0)
    slots, (docs, counts) = scoring.restrict(postings)
    lengths = all_lengths.take(docs)
    values = counts / lengths * (rarity * unit.weight)
    return [Contribution(unit.label, "body", unit.index, slots, values, basis, counts, lengths)]


def _cosine_unit(scoring: Scoring, unit: Unit, widest: bool) -> list[Contribution]:
    snapshot, language = scoring.snapshot, next(iter(scoring.lexicon.languages), "")
    # Forms of one word that are typed apart are one dimension of the query.
    query: dict[object, float] = {}
    for other in scoring.units:
        dimension = scoring.lexicon.dimension(other.node)
        query[dimension] = query.get(dimension, 0) + other.weight
    query_norm = math.hypot(*query.values()) or 1
    parts = []
    for part in _tfidf_unit(scoring, unit, widest, "cosine"):
        norms = snapshot.derived(("norms", language), lambda: _document_norms(snapshot, language))
        own = norms.take(scoring.docs.take(part.slots))
        parts.append(part._replace(values=formulas.cosine(part.values, own, query_norm)))
    return parts


def _document_norms(snapshot: Snapshot, language: str) -> Array:
    """The length of each document's vector, which has a dimension for each stem (float64)."""
    found = [
        segment.derived(("stem counts", language), partial(_stem_counts, segment, language))
        for segment in snapshot.segments
    ]
    keys = distinct(joined([own[0] for own in found]))
    files_with = np.zeros(len(keys))
    for (own_keys, stems, docs, _), base in zip(found, snapshot.bases, strict=False):
        live = snapshot.live[base:].take(docs)
        files_with[keys.searchsorted(own_keys)] += np.bincount(stems, live, len(own_keys))
    files, _, lengths = snapshot.statistics(Field.BODY)
    rarities = np.log10(files / np.maximum(files_with, 1))
    squares = [
        np.bincount(
            docs,
            (rarities.take(keys.searchsorted(own_keys)).take(stems) * counts) ** 2,
            segment.count,
        )
        for (own_keys, stems, docs, counts), segment in zip(found, snapshot.segments, strict=True)
    ]
    norms: Array = np.sqrt(joined(squares)) / np.maximum(lengths, 1)
    norms[norms == 0] = math.inf
    return norms


def _stem_counts(segment: Segment, language: str) -> tuple[Array, Array, Array, Array]:
    """The keys of a segment's stems, and for each stem in each body: stem, document and count."""
    lists = segment.lists
    tags, first_term = lists.tags.whole(), lists.first_term.whole()
    terms = (tags == _BODY_WORD).nonzero()[0]
    words = first_term.searchsorted(terms, "right") - 1
    word_keys = np.zeros(lists.word_count, np.uint64)
    for start in range(0, lists.word_count, _WORDS_PER_PASS):
        ids = range(start, min(start + _WORDS_PER_PASS, lists.word_count))
        word_keys[start : ids.stop] = list(map(stem_key, lists.dictionary.words(ids)))
    if language:
        stem_keys, inflected = lists.stem_table(language)
        word_keys[inflected] = stem_keys
    keys = distinct(word_keys.take(words))
    starts, stops = lists.first_posting.take(terms), lists.first_posting.take(terms + 1)
    pairs = (keys.searchsorted(word_keys.take(words)) << 32).repeat(stops - starts)
    pairs |= lists.docs.gather(starts, stops)
    order = pairs.argsort(kind="stable")
    firsts = run_starts(pairs := pairs.take(order))
    totals = offsets(lists.counts.gather(starts, stops).take(order))
    counts = np.diff(totals.take(np.append(firsts, len(pairs)))).astype(np.uint32)
    pairs = pairs.take(firsts)
    return keys, (pairs >> 32).astype(np.int32), pairs.astype(np.int32), counts
