"""Finds where a set of words occurs, and where sequences and neighbourhoods of such sets do."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from deskfind.arrays import Array, distinct, joined, locate, may_be_among, spread
from deskfind.index.inversion import Field
from deskfind.index.snapshot import Snapshot
from deskfind.search.doc_sets import places_of
from deskfind.search.occurrences import NO_POSTINGS, NO_SPANS, Postings, Spans, united

_FARTHEST = (1 << 31) - 1
"""No distance reaches into the next document, as no document has this many words."""
_MANY_SPANS = 1000
"""From here on, ruling most spans out by a table is quicker than searching for each."""


class Matcher(ABC):
    """Something that occurs at positions in a field."""

    def __init__(self, snapshot: Snapshot, fields: frozenset[Field]) -> None:
        self.snapshot = snapshot
        self.fields = fields
        """It occurs in no other fields."""
        self._postings: dict[Field, Postings] = {}

    def postings(self, field: Field) -> Postings:
        """The live documents that it occurs in."""
        if field not in self.fields:
            return NO_POSTINGS
        if field not in self._postings:
            found = self._find(field)
            if (
                self.snapshot.has_deletions
                and not (live := self.snapshot.live.take(found.docs)).all()
            ):
                found = Postings(found.docs[live], found.counts[live])
            self._postings[field] = found
        return self._postings[field]

    @abstractmethod
    def candidates(self, field: Field) -> Array:
        """The documents that it may occur in, going by postings alone: in any order, some twice."""

    @abstractmethod
    def spans(self, field: Field, docs: Array) -> Spans:
        """Its occurrences in the given ascending documents."""

    def _find(self, field: Field) -> Postings:
        """The postings, of deleted documents too."""
        docs = self.candidates(field)
        return self.spans(field, distinct(docs)).postings() if len(docs) else NO_POSTINGS

    def _common(self, first: Array, second: Array) -> Array:
        fewer, more = sorted((first, second), key=len)
        return more.take(places_of(more, fewer, self.snapshot.count))


class Step(NamedTuple):
    """A token of a sequence: it leads from one position of the query to a later one."""

    start: int
    stop: int
    matcher: Matcher


class Phrase(Matcher):
    """Neighbouring words. A compound is met by its parts or by its joined form, on either side."""

    def __init__(self, steps: Sequence[Step]) -> None:
        """The steps are in the order of their starts."""
        self._steps, self._end = steps, steps[-1].stop
        reached = {0: frozenset(Field)}
        for start, stop, matcher in steps:
            reached[stop] = reached.get(stop, frozenset()) | (reached[start] & matcher.fields)
        super().__init__(steps[0].matcher.snapshot, reached[self._end])

    def candidates(self, field: Field) -> Array:
        arrivals: dict[int, list[Array]] = {}
        for start, stop, matcher in self._steps:
            docs = joined(arrivals[start]) if start else None
            if docs is None or len(docs):
                own = matcher.candidates(field)
                docs = own if docs is None else self._common(docs, own)
            arrivals.setdefault(stop, []).append(docs)
        return joined(arrivals[self._end])

    def spans(self, field: Field, docs: Array) -> Spans:
        arrivals: dict[int, list[Spans]] = {}
        found: dict[Matcher, Spans] = {}
        for start, stop, matcher in self._steps:
            so_far = united(arrivals[start]) if start else None
            if so_far is None or len(so_far.starts):
                if matcher not in found:
                    found[matcher] = matcher.spans(field, docs)
                so_far = found[matcher] if so_far is None else _followed(so_far, found[matcher])
            arrivals.setdefault(stop, []).append(so_far)
        return united(arrivals[self._end])


def _followed(first: Spans, second: Spans) -> Spans:
    """Each of `first` joined to each of `second` that starts where it stops."""
    if len(first.stops) > _MANY_SPANS and len(first.stops) * 8 > len(second.starts):
        first = first.take(may_be_among(first.stops, second.starts))
    found, places = locate(second.starts, first.stops)
    starts = first.starts[found]
    if len(places) and (second.starts[1:] == second.starts[:-1]).any():
        ends = second.starts.searchsorted(first.stops[found], "right")
        starts, places = starts.repeat(ends - places), spread(places, ends)
    return Spans(starts, second.stops.take(places))


class Choice(Matcher):
    """Any of several."""

    def __init__(self, snapshot: Snapshot, choices: Sequence[Matcher]) -> None:
        super().__init__(snapshot, frozenset().union(*(choice.fields for choice in choices)))
        self._choices = choices

    def candidates(self, field: Field) -> Array:
        return joined([choice.candidates(field) for choice in self._choices])

    def spans(self, field: Field, docs: Array) -> Spans:
        return united([choice.spans(field, docs) for choice in self._choices])


class Nearness(Matcher):
    """Several in any order, with few other words among them. Its spans are those that take part."""

    def __init__(self, members: Sequence[Matcher], distance: int) -> None:
        fields = frozenset(Field).intersection(*(member.fields for member in members))
        super().__init__(members[0].snapshot, fields)
        self._members, self._distance = members, min(distance, _FARTHEST)

    def candidates(self, field: Field) -> Array:
        return reduce(self._common, [member.candidates(field) for member in self._members])

    def spans(self, field: Field, docs: Array) -> Spans:
        found = {member: member.spans(field, docs) for member in set(self._members)}
        if not all(len(spans.starts) for spans in found.values()):
            return NO_SPANS
        if len(self._members) > 2:
            needed = [(found[member], times) for member, times in Counter(self._members).items()]
            return _in_windows(needed, self._distance)
        first, second = (found[member] for member in self._members)
        return united(
            [
                a.take(has_neighbour(a, b, self._distance))
                for a, b in ((first, second), (second, first))
            ]
        )


def has_neighbour(spans: Spans, others: Spans, distance: int) -> Array:
    """Which spans have one of the others before or after them, at most `distance` words off."""
    ends = np.sort(others.stops)
    after = others.starts.take(others.starts.searchsorted(spans.stops), mode="clip") - spans.stops
    before = spans.starts - ends.take(ends.searchsorted(spans.starts, "right") - 1, mode="clip")
    # As unsigned numbers, the negative gaps that mean 'there is none' are too large.
    near: Array = np.minimum(after.view(np.uint64), before.view(np.uint64)) <= distance
    return near


def _in_windows(needed: list[tuple[Spans, int]], distance: int) -> Spans:
    """The spans inside stretches that hold each set as often as it is needed, and little else."""
    opens = distinct(joined([spans.starts for spans, _ in needed]))
    closes, filled = opens.copy(), np.zeros(len(opens), np.int64)
    is_complete = np.ones(len(opens), np.bool_)
    for spans, times in needed:
        lasts = spans.starts.searchsorted(opens) + times - 1
        is_complete &= lasts < len(spans.starts)
        np.maximum(closes, spans.stops.take(lasts, mode="clip"), out=closes)
        filled += (spans.stops - spans.starts).take(lasts, mode="clip") * times
    is_complete &= closes - opens - filled <= distance
    if not is_complete.any():
        return NO_SPANS
    opens, closes = (
        opens[is_complete],
        np.maximum.accumulate((opens + filled)[is_complete]) + distance,
    )
    spans = united([spans for spans, _ in needed])
    windows = opens.searchsorted(spans.starts, "right") - 1
    return spans.take((windows >= 0) & (spans.stops <= closes.take(windows)))
