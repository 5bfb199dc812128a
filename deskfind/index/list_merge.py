"""Merges the posting lists of several segments, a range of words at a time to bound memory."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise

import numpy as np

from deskfind.arrays import Array, gather, offsets, run_starts
from deskfind.index.dictionary import AFTER_ALL, BLOCK
from deskfind.index.inversion import TAG_BITS, Lists
from deskfind.index.postings import PostingLists
from deskfind.text.analysis import rank_words

_POSITIONS_PER_RANGE = 1 << 20
_WORD_COST = 16
"""A word in a Python list takes the memory of about this many positions."""


def merge_lists(
    sources: Sequence[PostingLists], new_ids: Sequence[Array | None], languages: Sequence[str]
) -> Iterator[Lists]:
    """Yields the merged lists in order.

    `new_ids` maps each source's documents to their ids in the result (int32, ascending from
    source to source, -1 to drop one), or is None where they keep the ids that they have.
    """
    cuts = [[source.dictionary.rank(word) for source in sources] for word in _cut_words(sources)]
    for starts, stops in pairwise(cuts):
        parts = []
        for source, ids, start, stop in zip(sources, new_ids, starts, stops, strict=True):
            if start < stop:
                lists = source.unpack(range(start, stop), languages)
                parts.append(lists if ids is None else _renumbered(lists, ids))
        if parts:
            yield _interleaved(parts)
        for source in sources:
            source.file.release()


def _cut_words(sources: Sequence[PostingLists]) -> list[bytes]:
    blocks = [zip(s.dictionary.heads, s.block_sizes().tolist(), strict=True) for s in sources]
    cuts, load = [b""], 0
    for head, positions in sorted(chain(*blocks)):
        if load >= _POSITIONS_PER_RANGE:
            cuts.append(head)
            load = 0
        load += positions + BLOCK * _WORD_COST
    return [*cuts, AFTER_ALL]


def _renumbered(lists: Lists, new_ids: Array) -> Lists:
    """The lists with new document ids, and without dropped documents or words only they had."""
    docs = new_ids.take(lists.docs)
    kept = docs >= 0
    if kept.all():
        return lists._replace(docs=docs)
    term_starts = offsets(lists.term_postings)[:-1]
    term_postings = np.add.reduceat(kept, term_starts, dtype=np.int64)
    term_positions = np.add.reduceat(lists.counts * kept, term_starts, dtype=np.int64)
    has_postings = term_postings > 0
    terms = lists.terms[has_postings]
    has_terms = np.zeros(len(lists.words), np.bool_)
    has_terms[terms >> TAG_BITS] = True
    words_dropped = np.add.accumulate(~has_terms, dtype=np.int64)
    return Lists(
        words=list(compress(lists.words, has_terms.tolist())),
        stems={language: keys[has_terms] for language, keys in lists.stems.items()},
        terms=terms - (words_dropped.take(terms >> TAG_BITS) << TAG_BITS),
        term_postings=term_postings[has_postings],
        term_positions=term_positions[has_postings],
        docs=docs[kept],
        counts=lists.counts[kept],
        gaps=lists.gaps[kept.repeat(lists.counts)],
    )


def _interleaved(parts: list[Lists]) -> Lists:
    if len(parts) == 1:
        return parts[0]
    words, word_ids = rank_words(list(chain.from_iterable(part.words for part in parts)))
    stems = {language: np.zeros(len(words), np.uint64) for language in parts[0].stems}
    for language, keys in stems.items():
        keys[word_ids] = np.concatenate([part.stems[language] for part in parts])

    firsts = offsets(np.array([len(part.words) for part in parts])) << TAG_BITS
    terms = np.concatenate([p.terms + first for p, first in zip(parts, firsts, strict=False)])
    terms = word_ids.take(terms >> TAG_BITS) << TAG_BITS | terms & (1 << TAG_BITS) - 1
    # Sorting with the index in the low bits keeps the parts, and so the documents, in order.
    terms = np.sort(terms << 32 | np.arange(len(terms)))
    order, terms = terms & 0xFFFFFFFF, terms >> 32
    term_starts = run_starts(terms)

    postings = _ranges(order, [part.term_postings for part in parts])
    positions = _ranges(order, [part.term_positions for part in parts])
    return Lists(
        words=words,
        stems=stems,
        terms=terms.take(term_starts),
        term_postings=np.add.reduceat(postings[1] - postings[0], term_starts),
        term_positions=np.add.reduceat(positions[1] - positions[0], term_starts),
        docs=gather(np.concatenate([part.docs for part in parts]), *postings),
        counts=gather(np.concatenate([part.counts for part in parts]), *postings),
        gaps=gather(np.concatenate([part.gaps for part in parts]), *positions),
    )


def _ranges(order: Array, lengths: list[Array]) -> tuple[Array, Array]:
    bounds = offsets(np.concatenate(lengths))
    return bounds.take(order), bounds[1:].take(order)
