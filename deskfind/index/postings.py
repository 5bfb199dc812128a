"""How posting lists are stored: narrow arrays, any range of which can be read by itself."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple

import numpy as np

from deskfind.arrays import (
    Array,
    Numbers,
    joined,
    narrowed,
    offsets,
    run_lengths,
    run_starts,
    spread,
)
from deskfind.index.columns import Packed, PackedWriter
from deskfind.index.deferred import Deferred, set_aside
from deskfind.index.dictionary import BLOCK, Dictionary, DictionaryWriter
from deskfind.index.inversion import SPAN_BITS, TAG_BITS, Field, Lists
from deskfind.index.sections import SectionFile, Sections
from deskfind.text.stemming import Family, rules_of, stem_keys

_FIELDS = tuple(Field)
_FEW_WORDS = 12


def posting_sections(
    ranges: Iterable[Lists], languages: Sequence[str], docs: int, spool: IO[bytes] | None = None
) -> Sections:
    """Packs lists, given in ascending ranges of words, for a segment of `docs` documents.

    The bulk of the result lies in `spool`, if that is given.
    """
    dictionary = DictionaryWriter()
    counts, gaps = PackedWriter("counts", spool), PackedWriter("gaps", spool)
    doc_type = np.min_scalar_type(docs)
    holders: list[Array | Deferred] = [np.empty(0, doc_type)]
    tags = [np.empty(0, np.uint8)]
    sizes: dict[str, list[Array]] = {"first_term": [], "first_posting": [], "first_position": []}
    stems: dict[str, list[Array]] = {language: [] for language in languages}
    for lists in ranges:
        dictionary.add(lists.words)
        counts.add(lists.counts)
        gaps.add(lists.gaps)
        holders.append(set_aside(lists.docs.astype(doc_type), spool))
        tags.append(lists.terms.astype(np.uint8))
        word_starts = run_starts(lists.terms >> TAG_BITS)
        sizes["first_term"].append(narrowed(run_lengths(word_starts, len(lists.terms))))
        sizes["first_posting"].append(narrowed(lists.term_postings))
        sizes["first_position"].append(narrowed(lists.term_positions))
        for language in languages:
            stems[language].append(lists.stems[language])

    sections: Sections = {"docs": holders, "tags": tags}
    for name, pieces in sizes.items():
        sections[name] = [narrowed(offsets(joined(pieces)))]
    for language, pieces in stems.items():
        keys, ids = _stem_table(joined(pieces))
        sections |= dict(zip(_stem_sections(language), ([keys], [ids]), strict=True))
    return sections | dictionary.sections() | counts.sections() | gaps.sections()


def _stem_sections(language: str) -> tuple[str, str]:
    return f"stems.{rules_of(language)}", f"forms.{rules_of(language)}"


def _stem_table(keys: Array) -> tuple[Array, Array]:
    """The stem keys in ascending order, and the id of the word that has each."""
    ids = keys.nonzero()[0]
    ids = ids.take(keys.take(ids).argsort())
    return keys.take(ids).astype(np.uint64), narrowed(ids)


class TermRanges(NamedTuple):
    """Ascending terms of one field, and where the postings of each start and stop."""

    terms: Numbers
    starts: Numbers
    stops: Numbers


class PostingLists:
    """Reads a segment's lists. A word's terms, a term's postings and their gaps are ranges."""

    def __init__(self, file: SectionFile) -> None:
        self.file = file
        self.dictionary = Dictionary(file)
        self.tags = file["tags"]
        self.first_term = file["first_term"]
        self.first_posting = file["first_posting"]
        self.first_position = file["first_position"]
        self.docs = file["docs"]
        self.counts = Packed(file, "counts")
        self.gaps = Packed(file, "gaps")
        self._stem_tables: dict[str, tuple[Array, Array]] = {}

    @property
    def word_count(self) -> int:
        """The size of the dictionary."""
        return len(self.first_term) - 1

    def has_stems(self, language: str) -> bool:
        """Whether the stems of a language are stored, or must be worked out on first use."""
        return _stem_sections(language)[0] in self.file

    def forms(self, family: Family) -> list[int]:
        """The ids of a family's words, ascending."""
        found = self.dictionary.find(family.spellings)
        for language, key in family.stem_keys.items():
            keys, ids = (column.data for column in self.stem_table(language))
            first = bisect_left(keys, key)
            found += ids[first : bisect_right(keys, key, first)]
        return sorted(set(found))

    def stem_table(self, language: str) -> tuple[Array, Array]:
        """The keys of all stems (uint64, ascending), and the id of the word that has each."""
        if language not in self._stem_tables:
            if self.has_stems(language):
                names = _stem_sections(language)
                table = self.file[names[0]].whole(), self.file[names[1]].whole()
            else:
                words = self.dictionary.words(range(self.word_count))
                table = _stem_table(stem_keys(words, language))
            self._stem_tables[language] = table
        return self._stem_tables[language]

    def terms_of(self, word_ids: Numbers) -> dict[Field, TermRanges]:
        """The terms of ascending words, for each field that has any."""
        if len(word_ids) > _FEW_WORDS:
            return self._terms_of_many(np.asarray(word_ids))
        found: dict[Field, tuple[list[int], list[int], list[int]]] = {}
        for word in map(int, word_ids):
            first, end = self.first_term.view(word, word + 2)
            bounds = self.first_posting.view(first, end + 1)
            for index, tag in enumerate(self.tags.view(first, end)):
                terms, starts, stops = found.setdefault(_FIELDS[tag >> SPAN_BITS], ([], [], []))
                terms.append(first + index)
                starts.append(bounds[index])
                stops.append(bounds[index + 1])
        return {field: TermRanges(*own) for field, own in found.items()}

    def postings(self, ranges: TermRanges) -> tuple[list[Array], list[Array]]:
        """The documents and the counts of some terms, term after term, each in pieces."""
        _, starts, stops = ranges
        if isinstance(starts, list) or isinstance(stops, list):
            docs, counts = self.docs.slice, self.counts.slice
            return list(map(docs, starts, stops)), list(map(counts, starts, stops))
        # The terms of a prefix lie side by side, and so make a few long ranges.
        breaks = (starts[1:] != stops[:-1]).nonzero()[0]
        starts, stops = starts.take(np.append(0, breaks + 1)), stops.take(np.append(breaks, -1))
        return [self.docs.gather(starts, stops)], [self.counts.gather(starts, stops)]

    def block_sizes(self) -> Array:
        """How many positions the words of each dictionary block have (int64)."""
        edges = np.append(np.arange(0, self.word_count, BLOCK), self.word_count)
        return np.diff(self.first_position.take(self.first_term.take(edges)).astype(np.int64))

    def unpack(self, ids: range, languages: Sequence[str]) -> Lists:
        """The lists of a range of words."""
        terms = self.first_term.slice(ids.start, ids.stop + 1).astype(np.int64)
        first, end = int(terms[0]), int(terms[-1])
        postings = self.first_posting.slice(first, end + 1).astype(np.int64)
        positions = self.first_position.slice(first, end + 1).astype(np.int64)
        word_bits = (np.arange(len(ids)) << TAG_BITS).repeat(np.diff(terms))
        return Lists(
            words=self.dictionary.words(ids),
            stems={language: self._stem_keys(ids, language) for language in languages},
            terms=word_bits | self.tags.slice(first, end),
            term_postings=np.diff(postings),
            term_positions=np.diff(positions),
            docs=self.docs.slice(int(postings[0]), int(postings[-1])),
            counts=self.counts.slice(int(postings[0]), int(postings[-1])),
            gaps=self.gaps.slice(int(positions[0]), int(positions[-1])),
        )

    def _terms_of_many(self, word_ids: Array) -> dict[Field, TermRanges]:
        every = spread(self.first_term.take(word_ids), self.first_term.take(word_ids + 1))
        fields, bounds = self.tags.take(every) >> SPAN_BITS, self.first_posting.take
        by_field = {_FIELDS[f]: every[fields == f] for f in np.bincount(fields).nonzero()[0]}
        return {f: TermRanges(own, bounds(own), bounds(own + 1)) for f, own in by_field.items()}

    def _stem_keys(self, ids: range, language: str) -> Array:
        keys, owners = self.stem_table(language)
        inside = ((owners >= ids.start) & (owners < ids.stop)).nonzero()[0]
        result = np.zeros(len(ids), np.uint64)
        result[owners.take(inside).astype(np.int64) - ids.start] = keys.take(inside)
        return result
