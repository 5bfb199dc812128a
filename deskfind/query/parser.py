"""Parses any string within the limits. What is unclear gets a hint and the nearest meaning."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from deskfind.errors import QueryError
from deskfind.query import tree
from deskfind.query.filters import make_filter
from deskfind.query.lexer import FILTERS, Lexeme, Sort, is_closed, lex
from deskfind.query.tree import Filter, Hint, Near, Node, Not, Or, Required, Text, Weighted
from deskfind.query.words import query_tokens
from deskfind.text.analysis import Token

LONGEST_QUERY = 10_000
DEEPEST_QUERY = 100
DEFAULT_NEARNESS = 10
MOST_TYPOS = 2

_TEXTS = (Sort.WORD, Sort.PHRASE)
_OPERAND_STARTS = (*_TEXTS, Sort.FIELD, Sort.OPEN, Sort.NOT, Sort.PLUS)


class Query(NamedTuple):
    """A query as it was understood."""

    root: Node
    hints: tuple[Hint, ...] = ()


def parse(query: str, *, unfinished: bool = False) -> Query:
    """With `unfinished`, a plain word at the very end also matches as a prefix."""
    if len(query) > LONGEST_QUERY:
        raise QueryError(
            f"The query has {len(query):,} characters; the limit is {LONGEST_QUERY:,}."
        )
    if query.strip() in ("", "*"):
        return Query(tree.EVERYTHING)
    lexemes = lex(query)
    parser = _Parser(query, lexemes, unfinished)
    root = parser.whole()
    if root is None:
        # With nothing to work on, `OR` and `type:string` can only be meant as text.
        root = plain_words(query)
        if root == tree.NOTHING:
            message = "There is no word here. Punctuation and encoded data are not indexed."
            parser.hints.append(Hint(message, 0, len(query)))
    return Query(root, tuple(sorted(parser.hints, key=lambda hint: hint.start)))


def plain_words(text: str) -> Node:
    """The text as words side by side, with no character taken for an operator."""
    words = re.sub(r"[*?]|[,;()](?!\d)", " ", text).split()
    nodes: list[Node] = [Text(w, t) for w, t in zip(words, query_tokens(words), strict=True) if t]
    return tree.all_of(nodes, typed=False) if nodes else tree.NOTHING


def side_by_side(nodes: Iterable[Node]) -> Node:
    """The nodes as if typed with spaces between, where repeats of `ext:` or `type:` mean either."""
    items: dict[object, list[Node]] = {}
    for index, node in enumerate(nodes):
        choices = node.children if isinstance(node, Or) else (node,)
        names = {choice.name if isinstance(choice, Filter) else "" for choice in choices}
        if names in ({"ext"}, {"type"}):
            items.setdefault(names.pop(), []).extend(choices)
        else:
            items[index] = [node]
    return tree.all_of([tree.any_of(group) for group in items.values()], typed=False)


class _Parser:
    """Recursive descent, loosest first: space, OR, AND, NOT, NEAR. None means nothing was there."""

    def __init__(self, query: str, lexemes: list[Lexeme], unfinished: bool) -> None:
        self.hints: list[Hint] = []
        self._query, self._unfinished = query, unfinished
        self._waiting = lexemes[::-1]
        texts = [lexeme for lexeme in lexemes if lexeme.sort in _TEXTS]
        self._tokens = dict(zip(texts, query_tokens([t.text for t in texts]), strict=True))
        self._field: Lexeme | None = None
        self._depth = 0
        self._negations = 0

    def whole(self) -> Node | None:
        return self._group(closable=False)

    def _next_is(self, *sorts: Sort) -> bool:
        return bool(self._waiting) and self._waiting[-1].sort in sorts

    def _hint(self, message: str, first: Lexeme, last: Lexeme | None = None) -> None:
        self.hints.append(Hint(message, first.start, (last or first).end))

    def _dangling(self, operator: Lexeme) -> None:
        sides = "after it" if operator.sort in (Sort.NOT, Sort.PLUS) else "on each side"
        self._hint(f"{operator.text} needs something {sides}, so it was left out.", operator)

    def _deeper(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST_QUERY:
            raise QueryError(f"The query is nested more than {DEEPEST_QUERY} levels deep.")

    def _group(self, *, closable: bool) -> Node | None:
        items = []
        while self._waiting and not (closable and self._next_is(Sort.CLOSE)):
            if self._next_is(*_OPERAND_STARTS):
                items.append(self._chain(Sort.OR, tree.any_of))
            elif (stray := self._waiting.pop()).sort is Sort.CLOSE:
                self._hint("This bracket closes nothing, so it was left out.", stray)
            elif stray.sort is not Sort.SUFFIX:
                self._dangling(stray)
        present = list(filter(None, items))
        return side_by_side(present) if present else None

    def _chain(self, sort: Sort, combine: Callable[[list[Node]], Node]) -> Node | None:
        operands: list[Node] = []
        operator = None
        while True:
            operand = self._chain(Sort.AND, tree.all_of) if sort is Sort.OR else self._unary()
            if operator and not (operand and operands):
                self._dangling(operator)
            operands += filter(None, [operand])
            if not self._next_is(sort):
                return combine(operands) if operands else None
            operator = self._waiting.pop()

    def _unary(self) -> Node | None:
        if not self._next_is(Sort.NOT, Sort.PLUS):
            return self._near()
        operator = self._waiting.pop()
        negates = operator.sort is Sort.NOT
        # A sign and its bracket are one level.
        depth = self._depth
        if not self._next_is(Sort.OPEN):
            self._deeper()
        self._negations += negates
        operand = self._unary()
        self._negations -= negates
        self._depth = depth
        if operand is None:
            self._dangling(operator)
            return None
        return Not(operand) if negates else Required(operand)

    def _near(self) -> Node | None:
        depth, left = self._depth, self._primary()
        while self._next_is(Sort.NEAR):
            operator = self._waiting.pop()
            self._deeper()
            right = self._unary() if self._next_is(Sort.NOT, Sort.PLUS) else self._primary()
            if left is None or right is None:
                self._dangling(operator)
                left = left or right
            elif _has_positions(left) and _has_positions(right):
                left = Near((left, right), int(operator.text.partition("/")[2] or DEFAULT_NEARNESS))
            else:
                message = (
                    f"{operator.text} takes words, phrases and OR groups, so it was read as AND."
                )
                self._hint(message, operator)
                left = tree.And((left, right))
        self._depth = depth
        return left

    def _primary(self) -> Node | None:
        if self._next_is(Sort.FIELD):
            return self._fielded()
        if self._next_is(*_TEXTS):
            node = self._leaf(self._waiting.pop())
        elif self._next_is(Sort.OPEN):
            bracket = self._waiting.pop()
            self._deeper()
            node = self._group(closable=True)
            self._depth -= 1
            if self._waiting:
                self._waiting.pop()
            else:
                self._hint("This bracket is not closed, so it runs to the end.", bracket)
        else:
            return None
        return self._suffixed(node, self._waiting.pop()) if self._next_is(Sort.SUFFIX) else node

    def _fielded(self) -> Node | None:
        field = self._waiting.pop()
        if self._next_is(*_TEXTS, Sort.OPEN) and self._waiting[-1].start == field.end:
            outer, self._field = self._field, field
            node = self._primary()
            self._field = outer
            return node
        if not self._waiting:
            self._hint(f"{field.text}: needs a value after the colon.", field)
            return None
        self._hint(
            f"{field.text}: has no value touching its colon, so it was read as a word.", field
        )
        return plain_words(self._query[field.start : field.end])

    def _leaf(self, lexeme: Lexeme) -> Node | None:
        quoted, field = lexeme.sort is Sort.PHRASE, self._field.text if self._field else ""
        if quoted and not is_closed(lexeme):
            self._hint(
                "This quote is not closed, so it runs to the end.",
                lexeme._replace(end=lexeme.start + 1),
            )
        if field in FILTERS:
            try:
                return make_filter(field, lexeme.text)
            except ValueError as advice:
                self._hint(f"This filter was left out. {advice}", self._field or lexeme, lexeme)
                return None
        if not (tokens := self._tokens[lexeme]):
            if any(map(str.isalnum, lexeme.text)):
                self._hint("Encoded data is not indexed, so this was left out.", lexeme)
            return None
        node = Text(" ".join(lexeme.text.split()), tokens, quoted, field)
        is_last = self._unfinished and lexeme.end == len(self._query) and not self._negations
        if is_last and tree.is_plain(node) and not node.has_wildcards and _may_go_on(node.text):
            return replace(node, unfinished=True)
        return node

    def _suffixed(self, node: Node | None, suffix: Lexeme) -> Node | None:
        if node and (tilde := re.search(r"~(\d*)", suffix.text)):
            if isinstance(node, Text) and node.quoted:
                node = _scattered(node, int(tilde[1] or DEFAULT_NEARNESS))
            elif isinstance(node, Text) and not node.has_wildcards:
                if (typos := int(tilde[1] or 1)) > MOST_TYPOS:
                    self._hint(f"At most {MOST_TYPOS} typos are allowed in a word.", suffix)
                node = replace(node, typos=min(typos, MOST_TYPOS))
            else:
                self._hint("~ goes after a word or a phrase, so it was left out.", suffix)
        if node and (weight := re.search(r"\^([\d.]+)", suffix.text)):
            return Weighted(node, float(weight[1]))
        return node


def _may_go_on(word: str) -> bool:
    return word[-1].isalnum() and sum(map(str.isalnum, word)) >= 2


def _has_positions(node: Node) -> bool:
    return all(isinstance(part, Text | Near | Or | Weighted | Required) for part in tree.walk(node))


def _scattered(phrase: Text, distance: int) -> Node:
    """`"a b"~5`: the phrase's words, each in its exact form, near each other."""
    words = phrase.text.split()
    found: list[tuple[str, tuple[Token, ...]]] = list(zip(words, query_tokens(words), strict=True))
    nodes = tuple(replace(phrase, text=word, tokens=tokens) for word, tokens in found if tokens)
    return Near(nodes, distance) if len(nodes) > 1 else phrase
