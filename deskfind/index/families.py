"""The postings of frequent words with all their forms added up, which a search would else do.

Each large segment gets such a file once it has settled. Searches give the same answers without.
"""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from deskfind.arrays import Array, joined, narrowed, summed
from deskfind.index.columns import Ragged, ragged_sections
from deskfind.index.inversion import Field
from deskfind.index.sections import SectionFile, Sections
from deskfind.index.segment import Segment
from deskfind.index.snapshot import Snapshot
from deskfind.text.stemming import family_of, rules_of

SMALLEST_SEGMENT = 20_000
"""With fewer documents, adding up takes too little time to be worth the space."""
FREQUENT = 512
"""A family is stored if one of its words has this many postings in the segment."""
_FIELDS = tuple(Field)

FamilyPostings = dict[Field, tuple[Array, Array]]
"""For each field that has any: the segment's documents (ascending, distinct) and their counts."""


def family_role(segment: str, languages: Sequence[str]) -> str:
    """The role in the manifest of the file for a named segment."""
    return f"{segment}/families {' '.join(map(rules_of, languages))}"


def family_roles(snapshot: Snapshot, segment: str) -> list[str]:
    """The roles of the files that a named segment has, for whatever languages."""
    return [role for role in snapshot.extras if role.startswith(f"{segment}/families ")]


def lacking_families(snapshot: Snapshot, languages: Sequence[str]) -> list[str]:
    """The names of the segments that should have a file and do not."""
    large = (segment.name for segment in snapshot.segments if segment.count >= SMALLEST_SEGMENT)
    return [name for name in large if family_role(name, languages) not in snapshot.extras]


def family_sections(segment: Segment, languages: Sequence[str]) -> Sections:
    """A row for each field of each family, in the order of their keys."""
    lists = segment.lists
    sizes = np.diff(lists.first_posting.take(lists.first_term.whole()))
    frequent = (sizes >= FREQUENT).nonzero()[0].tolist()
    words = (lists.dictionary.words(range(word, word + 1))[0] for word in frequent)
    families = {family.key: family for family in (family_of(word, languages) for word in words)}
    keys: list[int] = []
    docs, counts = [], []
    lengths = np.zeros((len(families), len(Field)), np.int64)
    for key in sorted(families):
        by_field = lists.terms_of(lists.forms(families[key]))
        if all(len(ranges.terms) == 1 for ranges in by_field.values()):
            continue
        for field in sorted(by_field):
            own_docs, own_counts = map(joined, lists.postings(by_field[field]))
            holders, totals = summed(own_docs, own_counts, segment.count)
            docs.append(holders.astype(own_docs.dtype))
            counts.append(narrowed(totals))
            lengths[len(keys), field] = len(holders)
        keys.append(key)
    return {
        "keys": [np.array(keys, np.uint64)],
        "counts": [joined(counts)],
        **ragged_sections("docs", docs, lengths[: len(keys)].ravel()),
    }


class Families:
    """Reads what `family_sections` stored."""

    def __init__(self, file: SectionFile) -> None:
        self._keys = file["keys"].whole().data
        self._docs, self._counts = Ragged(file, "docs"), file["counts"]

    def get(self, key: int) -> FamilyPostings | None:
        """The postings of the family with this key, if they are stored."""
        index = bisect_left(self._keys, key)
        if index == len(self._keys) or self._keys[index] != key:
            return None
        found, (start, *stops) = {}, self._docs.edges[index * len(_FIELDS) :][: len(_FIELDS) + 1]
        for field, stop in zip(_FIELDS, stops, strict=True):
            if start < stop:
                found[field] = self._docs.values.slice(start, stop), self._counts.slice(start, stop)
                start = stop
        return found


def families_of(snapshot: Snapshot, languages: Sequence[str]) -> list[Families | None]:
    """For each segment, its stored families."""

    def opened() -> list[Families | None]:
        files = (snapshot.extras.get(family_role(s.name, languages)) for s in snapshot.segments)
        return [Families(file) if file else None for file in files]

    return snapshot.derived(("families", *languages), opened)
