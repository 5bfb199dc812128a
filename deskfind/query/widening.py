"""Rewrites that let a query match more: any of its words, their synonyms, and added words."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from deskfind.query import tree
from deskfind.query.tree import And, Meant, Node, Optional, Or, Required, Text, Weighted
from deskfind.query.words import query_tokens
from deskfind.text.analysis import Token
from deskfind.text.stemming import stems

ADDED_WEIGHT = 0.5
"""What a word counts for that the user did not type."""

_Key = tuple[bytes, ...]


def any_words(node: Node) -> Node:
    """Wherever plain words stand side by side, one of them is enough. The rest stays strict."""
    node = _rewrite_below(node, any_words)
    if not tree.is_side_by_side(node):
        return node
    plain, strict = tree.split_plain(node)
    if not plain:
        return node
    either = tree.any_of(plain, typed=False)
    has_required = any(isinstance(child, Required) for child in strict)
    return tree.all_of([Optional(either) if has_required else either, *strict], typed=False)


def with_words(root: Node, words: Sequence[str], origin: str) -> Node:
    """Lets the words stand in for the query's plain words. If it has none, they only add score."""
    if not (words and (added := _added(words, origin))):
        return root
    plain, strict = tree.split_plain(root)
    either = tree.any_of(
        [*([tree.all_of(plain, typed=False)] if plain else []), *added], typed=False
    )
    has_words = any(isinstance(node, Text) for item in strict for node in tree.walk(item))
    return tree.all_of(
        [Optional(either) if has_words and not plain else either, *strict], typed=False
    )


def by_meaning(root: Node, *, or_any_word: bool) -> Node:
    """Lets closeness in meaning stand in for the plain words. The rest stays strict."""
    plain, strict = tree.split_plain(root)
    if not plain:
        return root
    words = [node for item in plain for node in tree.walk(item) if isinstance(node, Text)]
    telling = [word for word in words if not word.is_common]
    enough = Or(tuple(telling), typed=False) if telling else tree.all_of(plain, typed=False)
    meant = Meant(tree.all_of(plain, typed=False), enough if or_any_word else tree.NOTHING)
    if any(isinstance(item, Required) for item in strict):
        return tree.all_of([Optional(meant), *strict], typed=False)
    return tree.all_of([meant, *strict], typed=False)


class Synonyms:
    """The user's groups of words and phrases that mean the same."""

    def __init__(self, groups: list[list[str]], language: str) -> None:
        self._language = language
        self._others: dict[_Key, list[str]] = {}
        tokens = iter(query_tokens([entry for group in groups for entry in group]))
        for group in groups:
            keys = [self._key(next(tokens)) for _ in group]
            for key in filter(None, keys):
                others = (entry for entry, other in zip(group, keys, strict=True) if other != key)
                self._others.setdefault(key, []).extend(others)
        self._longest = max(map(len, self._others), default=0)

    def apply(self, node: Node, without: Collection[str]) -> Node:
        """Gives each plain word, or run of them, its synonyms, except those in `without`."""
        if not self._others:
            return node
        if not (isinstance(node, Text) or tree.is_side_by_side(node)):
            return _rewrite_below(node, lambda child: self.apply(child, without))
        waiting, done = list(tree.children_of(node) or (node,)), []
        while waiting:
            if isinstance(waiting[0], Text):
                count, widened = self._widen_start(waiting, without)
            else:
                count, widened = 1, self.apply(waiting[0], without)
            done.append(widened)
            del waiting[:count]
        return tree.all_of(done, typed=False)

    def _widen_start(self, nodes: list[Node], without: Collection[str]) -> tuple[int, Node]:
        run: list[Text] = []
        for node in nodes[: self._longest]:
            if not (isinstance(node, Text) and tree.is_plain(node)):
                break
            run.append(node)
        while run:
            others = self._others.get(
                self._key([token for word in run for token in word.tokens]), []
            )
            origin = f"synonym of {' '.join(word.text for word in run)}"
            if added := _added([other for other in others if other not in without], origin):
                return len(run), Or((tree.all_of(list(run), typed=False), *added), typed=False)
            run.pop()
        return 1, nodes[0]

    def _key(self, tokens: Sequence[Token]) -> _Key:
        words = [token.word for token in tokens if token.span == 1]
        return tuple(stems(words, self._language) if self._language else words)


def _added(words: Sequence[str], origin: str) -> list[Node]:
    words = list(dict.fromkeys(words))
    found = zip(words, query_tokens(words), strict=True)
    return [Weighted(Text(w, tokens, origin=origin), ADDED_WEIGHT) for w, tokens in found if tokens]


def _rewrite_below(node: Node, rewrite: Callable[[Node], Node]) -> Node:
    """Exclusions and nearness stay exactly as typed."""
    if isinstance(node, And | Or):
        return replace(node, children=tuple(map(rewrite, node.children)))
    if isinstance(node, Weighted | Required | Optional):
        return replace(node, child=rewrite(node.child))
    return node
