"""A set of words as a matcher: their postings and positions in every segment."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from deskfind.arrays import Array, distinct, joined, summed
from deskfind.index.families import FamilyPostings
from deskfind.index.inversion import Field
from deskfind.index.postings import PostingLists
from deskfind.index.snapshot import Snapshot
from deskfind.search.matchers import Matcher
from deskfind.search.occurrences import NO_SPANS, Postings, Spans
from deskfind.search.term_lists import SegmentTerms, TermLists, numbered

Finder = Callable[[PostingLists], Array | list[int]]
"""Gives the ids of some words in a segment, ascending."""


class Terms(Matcher):
    """Any of a set of words."""

    def __init__(
        self, snapshot: Snapshot, find: Finder, sums: Sequence[FamilyPostings | None] = ()
    ) -> None:
        """`sums` has the words' postings for each segment that stores them added up.

        There the words themselves are looked up only if their positions are asked for.
        """
        self._snapshot, self._find_words = snapshot, find
        self._sums = sums or [None] * len(snapshot.segments)
        self._word_ids: dict[PostingLists, Array] = {}
        self._terms: dict[int, dict[Field, Array]] = {}
        self._lists: dict[tuple[int, ...], TermLists] = {}
        self._segments: dict[Field, list[int]] = {}
        """Which segments have the words in each field."""
        for index, own in enumerate(self._sums):
            for field in own or self._terms_in(index):
                self._segments.setdefault(field, []).append(index)
        super().__init__(frozenset(self._segments))

    def joined_with(self, find: Finder) -> "Terms":
        """The set with more words; this very set if it has them all."""
        every = (segment.lists for segment in self._snapshot.segments)
        ids = {
            lists: distinct(
                np.concatenate((self._ids_in(lists), np.asarray(find(lists), np.int64)))
            )
            for lists in every
        }
        is_same = all(len(own) == len(self._ids_in(lists)) for lists, own in ids.items())
        return self if is_same else Terms(self._snapshot, ids.__getitem__)

    def candidates(self, field: Field) -> Array:
        return self.postings(field).docs

    def spans(self, field: Field, docs: Array) -> Spans:
        if field not in self.fields or not len(docs):
            return NO_SPANS
        return self._read(field, self._segments[field]).spans(docs)

    def _find(self, field: Field) -> Postings:
        snapshot, found = self._snapshot, []
        for is_summed, group in groupby(self._segments[field], lambda at: bool(self._sums[at])):
            indices = list(group)
            if is_summed:
                docs, counts = zip(
                    *[s[field] for at in indices if (s := self._sums[at])], strict=True
                )
                found.append(
                    (numbered(docs, [snapshot.bases[at] for at in indices]), joined(counts))
                )
            else:
                lists = self._read(field, indices)
                found.append(summed(lists.docs, lists.counts, snapshot.count))
        postings = Postings(*map(joined, zip(*found, strict=True)))
        if snapshot.has_deletions and not (live := snapshot.live.take(postings.docs)).all():
            return Postings(postings.docs[live], postings.counts[live])
        return postings

    def _ids_in(self, lists: PostingLists) -> Array:
        if lists not in self._word_ids:
            self._word_ids[lists] = np.asarray(self._find_words(lists), np.int64)
        return self._word_ids[lists]

    def _terms_in(self, index: int) -> dict[Field, Array]:
        if index not in self._terms:
            lists = self._snapshot.segments[index].lists
            self._terms[index] = lists.terms_of(ids) if len(ids := self._ids_in(lists)) else {}
        return self._terms[index]

    def _read(self, field: Field, indices: list[int]) -> TermLists:
        if (key := (field, *indices)) not in self._lists:
            segments, bases = self._snapshot.segments, self._snapshot.bases
            self._lists[key] = TermLists(
                [
                    SegmentTerms(segments[at].lists, bases[at], self._terms_in(at)[field])
                    for at in indices
                ]
            )
        return self._lists[key]
