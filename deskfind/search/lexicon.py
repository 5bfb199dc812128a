"""Turns the words of a query into matchers, by looking them up in a snapshot."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from deskfind.index.families import families_of
from deskfind.index.snapshot import Snapshot
from deskfind.query.tree import Near, Node, Or, Text, children_of, is_pattern
from deskfind.search.matchers import Choice, Matcher, Nearness, Phrase, Step
from deskfind.search.terms import Finder, Terms
from deskfind.text.analysis import Token
from deskfind.text.stemming import family_of, stems


class Lexicon:
    """Lives for one search, in which each word is looked up once."""

    def __init__(self, snapshot: Snapshot, languages: Sequence[str]) -> None:
        self.snapshot = snapshot
        self.languages = languages
        self._words: dict[Hashable, Terms] = {}
        self._known: dict[Hashable, Matcher] = {}

    def exact(self, word: bytes) -> Terms:
        """The word itself."""
        return self._terms(("exact", word), lambda lists: lists.dictionary.find([word]))

    def forms(self, word: bytes) -> Terms:
        """The words that share the word's stem in any of the languages."""
        if (key := ("forms", word)) not in self._words:
            family = family_of(word, self.languages)
            stored = families_of(self.snapshot, self.languages)
            sums = [each.get(family.key) if each else None for each in stored]
            self._words[key] = Terms(self.snapshot, lambda lists: lists.forms(family), sums)
        return self._words[key]

    def whole(self, node: Node) -> Matcher:
        """What the node matches, less prefixes and misspellings."""
        if isinstance(node, Text):
            return self._text(
                replace(node, typos=0, unfinished=False) if node.typos or node.unfinished else node
            )
        return self.widest(node)

    def as_typed(self, node: Text) -> Matcher:
        """The node in its exact form."""
        return self._text(Text(node.text, node.tokens, quoted=True))

    def widest(self, node: Node) -> Matcher:
        """Everything that the node matches."""
        if isinstance(node, Text):
            return self._text(node)
        members = list(map(self.widest, children_of(node)))
        if isinstance(node, Near):
            if node not in self._known:
                self._known[node] = Nearness(members, node.distance)
            return self._known[node]
        return Choice(self.snapshot, members) if isinstance(node, Or) else members[0]

    def dimension(self, node: Node) -> Hashable:
        """What the node counts as in a vector of stems."""
        if (
            isinstance(node, Text)
            and node.length == 1
            and self.languages
            and not node.has_wildcards
        ):
            return stems([node.tokens[0].word], self.languages[0])[0]
        return node

    def _text(self, node: Text) -> Matcher:
        key = (node.tokens, node.quoted, node.typos, node.unfinished)
        if key not in self._known:
            steps = [
                Step(t.position, t.position + t.span, self._token(node, t)) for t in node.tokens
            ]
            self._known[key] = Phrase(steps) if node.length > 1 else steps[0].matcher
        return self._known[key]

    def _token(self, node: Text, token: Token) -> Terms:
        """Only the end of a compound is inflected or unfinished, and only its whole misspelled."""
        word, text = token.word, token.word.decode()
        if is_pattern(word):
            return self._terms(("pattern", word), lambda lists: lists.dictionary.matching(text))
        if node.quoted or token.position + token.span < node.length:
            return self.exact(word)
        forms = self.forms(word)
        if node.unfinished:
            return forms.joined_with(lambda lists: lists.dictionary.matching(text + "*"))
        if node.typos and token.span == node.length:
            return forms.joined_with(
                lambda lists: [found[0] for found in lists.dictionary.similar(text, node.typos)]
            )
        return forms

    def _terms(self, key: Hashable, find: Finder) -> Terms:
        if key not in self._words:
            self._words[key] = Terms(self.snapshot, find)
        return self._words[key]
