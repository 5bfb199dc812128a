"""A set of words as a matcher: their postings and positions in every segment."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

import numpy as np

from deskfind.arrays import NONE, Array, Numbers, distinct, joined, summed
from deskfind.index.families import FamilyPostings
from deskfind.index.inversion import Field
from deskfind.index.postings import PostingLists, TermRanges
from deskfind.index.snapshot import Snapshot
from deskfind.search.matchers import Matcher
from deskfind.search.occurrences import NO_SPANS, Postings, Spans
from deskfind.search.term_lists import SegmentTerms, TermLists, numbered

Finder = Callable[[PostingLists], Numbers]
"""Gives the ids of some words in a segment, ascending."""


class Terms(Matcher):
    """Any of a set of words."""

    def __init__(
        self, snapshot: Snapshot, find: Finder, sums: Sequence[FamilyPostings | None] = ()
    ) -> None:
        """`sums` has the words' postings for each segment that stores them added up.

        There the words themselves are looked up only if their positions are asked for.
        """
        self.snapshot, self._find_words = snapshot, find
        self._sums = sums or [None] * len(snapshot.segments)
        self._word_ids: dict[PostingLists, Numbers] = {}
        self._terms: dict[int, dict[Field, TermRanges]] = {}
        self._lists: dict[tuple[int, ...], TermLists] = {}
        self._segments: dict[Field, list[int]] = {}
        """Which segments have the words in each field."""
        for index, own in enumerate(self._sums):
            for field in own or self._terms_in(index):
                self._segments.setdefault(field, []).append(index)
        super().__init__(snapshot, frozenset(self._segments))

    def joined_with(self, find: Finder) -> "Terms":
        """The set with more words; this very set if it has them all."""
        every = (segment.lists for segment in self.snapshot.segments)
        ids = {
            own: distinct(np.r_[NONE, self._ids_in(own), find(own)].astype(np.int64))
            for own in every
        }
        is_same = all(len(own) == len(self._ids_in(lists)) for lists, own in ids.items())
        return self if is_same else Terms(self.snapshot, ids.__getitem__)

    def candidates(self, field: Field) -> Array:
        return self._read(field, self._segments[field]).docs if field in self.fields else NONE

    def spans(self, field: Field, docs: Array) -> Spans:
        if field not in self.fields or not len(docs):
            return NO_SPANS
        return self._read(field, self._segments[field]).spans(docs)

    def _find(self, field: Field) -> Postings:
        snapshot, found = self.snapshot, []
        for is_summed, group in groupby(self._segments[field], lambda at: bool(self._sums[at])):
            indices = list(group)
            if is_summed:
                found.append(self._stored_sums(field, indices))
            else:
                lists = self._read(field, indices)
                found.append(summed(lists.docs, lists.counts, snapshot.count))
        return Postings(*map(joined, zip(*found, strict=True)))

    def _stored_sums(self, field: Field, indices: list[int]) -> tuple[Array, Array]:
        docs, counts = zip(*[own[field] for at in indices if (own := self._sums[at])], strict=True)
        bases = [self.snapshot.bases[at] for at in indices]
        return numbered(docs, [0, *accumulate(map(len, docs))], bases), joined(counts)

    def _ids_in(self, lists: PostingLists) -> Numbers:
        if lists not in self._word_ids:
            self._word_ids[lists] = self._find_words(lists)
        return self._word_ids[lists]

    def _terms_in(self, index: int) -> dict[Field, TermRanges]:
        if index not in self._terms:
            lists = self.snapshot.segments[index].lists
            self._terms[index] = lists.terms_of(self._ids_in(lists))
        return self._terms[index]

    def _read(self, field: Field, indices: list[int]) -> TermLists:
        if (key := (field, *indices)) not in self._lists:
            segments, bases = self.snapshot.segments, self.snapshot.bases
            self._lists[key] = TermLists(
                [
                    SegmentTerms(segments[at].lists, bases[at], self._terms_in(at)[field])
                    for at in indices
                ]
            )
        return self._lists[key]
