"""Turns a query's text and options into the tree that is searched for."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from deskfind.arrays import NONE, Array
from deskfind.errors import ModelError, QueryError
from deskfind.index.snapshot import Snapshot
from deskfind.query import tree
from deskfind.query.filters import make_filter
from deskfind.query.parser import Query, parse, side_by_side
from deskfind.query.tree import Hint, Node, Or, Text
from deskfind.query.widening import Synonyms, any_words, by_meaning, with_words
from deskfind.search.lexicon import Lexicon
from deskfind.search.matching import Matching
from deskfind.search.options import Options
from deskfind.storage.settings import Settings

if TYPE_CHECKING:
    from deskfind.search.similarity import Similarity

_LIKE_WORDS = 12
_BY_MEANING = ("meaning", "hybrid")


@dataclass(frozen=True)
class Plan:
    """A search, ready to run."""

    text: str
    options: Options
    model: str
    hints: tuple[Hint, ...]
    matching: Matching
    wanted: Node
    """The query, widened as the options ask."""
    filters: tuple[tuple[str, Node], ...]
    """The options' filters, each with its name."""
    left_out: Array
    """The document that others are to be like."""

    @property
    def root(self) -> Node:
        """The query with the options' filters."""
        return self.without_filter("")

    @property
    def sort(self) -> str:
        """With nothing to be relevant to, recent files come first."""
        is_empty = self.wanted == tree.EVERYTHING and self.model != "boolean"
        return "date" if is_empty and self.options.sort == "relevance" else self.options.sort

    def without_filter(self, name: str) -> Node:
        """The query with the options' filters, except those of one name."""
        filters = [node for own, node in self.filters if own != name]
        if not filters:
            return self.wanted
        plain, strict = tree.split_plain(self.wanted)
        chosen = side_by_side(filters)
        extra = chosen.children if tree.is_side_by_side(chosen) else (chosen,)
        return tree.all_of([*plain, *strict, *extra], typed=False)

    def docs(self, node: Node) -> Array:
        """The hits of a variant of the query (int64, ascending)."""
        docs = self.matching.docs(node)
        return docs[docs != self.left_out[0]] if len(self.left_out) else docs

    def with_any_words(self) -> "Plan":
        """The plan that needs only some of the plain words."""
        return replace(self, wanted=any_words(self.wanted))


def make_plan(
    query: str | Query, options: Options, snapshot: Snapshot, settings: Settings, synonyms: Synonyms
) -> Plan:
    """Parses the query, unless it is parsed already, and widens it."""
    model, text = options.model or settings.default_model, ""
    if isinstance(query, str):
        text, query = query, parse(query, unfinished=options.unfinished and model != "boolean")
    lexicon = Lexicon(snapshot, settings.languages)
    root = synonyms.apply(query.root, options.without)
    if options.match == "any":
        root = any_words(root)
    root = with_words(root, options.added, "added")
    like = NONE
    if options.like:
        from deskfind.search.related import telling_words

        doc = snapshot.find(*options.like)
        like = NONE if doc is None else np.array([doc])
        words = [
            w
            for w in telling_words(lexicon, like, NONE, (), _LIKE_WORDS)
            if w not in options.without
        ]
        root = with_words(root, words, "from the file")
        if not any(isinstance(node, Text) for node in tree.walk(root)):
            # With no word to go by, only meaning can find anything.
            root = tree.all_of([Or((), typed=False), *tree.split_plain(root)[1]], typed=False)
    matching, hints = Matching(lexicon, settings.folders), query.hints
    if model in _BY_MEANING:
        try:
            matching.similarity = _similarity(lexicon, settings, root, like)
            root = by_meaning(root, or_any_word=model == "hybrid")
        except ModelError as error:
            if options.model:
                raise
            model, hints = "standard", (*hints, Hint(f"Searched by words alone. {error}"))
    if options.rerank is None and settings.rerank and model != "boolean":
        options = replace(options, rerank=True)
    try:
        filters = tuple((name, make_filter(name, value)) for name, value in options.filters)
    except ValueError as advice:
        raise QueryError(f"A filter has no meaning. {advice}") from None
    return Plan(text, options, model, hints, matching, root, filters, like)


def _similarity(lexicon: Lexicon, settings: Settings, root: Node, like: Array) -> "Similarity":
    if not settings.meaning:
        raise ModelError("Search by meaning is off. `deskfind index --meaning` turns it on.")
    from deskfind.search.similarity import Similarity

    return Similarity(lexicon, settings.meaning_model, root, like)
