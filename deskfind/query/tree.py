"""The nodes of a parsed query."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeGuard

from deskfind.text.analysis import Token
from deskfind.text.common_words import COMMON_WORDS


@dataclass(frozen=True, slots=True)
class Text:
    """A word, a compound or a phrase: tokens that must cover neighbouring positions."""

    text: str
    tokens: tuple[Token, ...]
    """A token's word may hold the wildcards `*` and `?`."""
    quoted: bool = False
    field: str = ""
    """title, author, from, to or subject; empty for the body, name, title and folder."""
    typos: int = 0
    unfinished: bool = False
    """It also matches as a prefix."""
    origin: str = ""
    """Why it is in the query, if the user did not type it."""

    @property
    def length(self) -> int:
        """How many positions it covers."""
        return self.tokens[-1].position + 1

    @property
    def is_common(self) -> bool:
        """Whether it is a plain word like 'the' or 'what'."""
        is_one_word = len(self.tokens) == 1 and not (self.quoted or self.field)
        return is_one_word and self.tokens[0].word in COMMON_WORDS

    @property
    def has_wildcards(self) -> bool:
        """Whether any token is a pattern."""
        return any(is_pattern(token.word) for token in self.tokens)


@dataclass(frozen=True, slots=True)
class Near:
    """Its children stand in any order, with at most `distance` other words among them."""

    children: tuple["Node", ...]
    distance: int


@dataclass(frozen=True, slots=True)
class Filter:
    """A test on what is known of a file besides its words."""

    name: str
    value: str
    low: float = 0
    high: float = 0
    """For size, date and type: it passes where `low <= x < high`."""


@dataclass(frozen=True, slots=True)
class And:
    """All children match. With none, every file does."""

    children: tuple["Node", ...]
    typed: bool = True
    """False where the children only stood side by side."""


@dataclass(frozen=True, slots=True)
class Or:
    """Some child matches. With none, no file does."""

    children: tuple["Node", ...]
    typed: bool = True


@dataclass(frozen=True, slots=True)
class Not:
    """The child does not match."""

    child: "Node"


@dataclass(frozen=True, slots=True)
class Required:
    """The child matches, even where plain words need not."""

    child: "Node"


@dataclass(frozen=True, slots=True)
class Optional:
    """Every file matches, and the child adds to the score of those that it matches."""

    child: "Node"


@dataclass(frozen=True, slots=True)
class Weighted:
    """The child, with its score multiplied."""

    child: "Node"
    weight: float


@dataclass(frozen=True, slots=True)
class Meant:
    """Plain words taken loosely: a file matches if it is close in meaning, or matches `enough`."""

    child: "Node"
    enough: "Node"


Node = Meant | Text | Near | Filter | And | Or | Not | Required | Optional | Weighted

EVERYTHING = And(())
NOTHING = Or(())


@dataclass(frozen=True, slots=True)
class Hint:
    """Something to tell the user about the characters `start` to `end` of the query."""

    message: str
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        return self.message


def is_pattern(word: bytes) -> bool:
    """Whether a token's word holds a wildcard."""
    return b"*" in word or b"?" in word


def children_of(node: Node) -> tuple[Node, ...]:
    """The nodes directly below."""
    if isinstance(node, Near | And | Or):
        return node.children
    return () if isinstance(node, Text | Filter) else (node.child,)


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order typed."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children_of(node))


def all_of(nodes: list[Node], *, typed: bool = True) -> Node:
    """An And, or the only node."""
    return nodes[0] if len(nodes) == 1 else And(tuple(nodes), typed)


def any_of(nodes: list[Node], *, typed: bool = True) -> Node:
    """An Or, or the only node."""
    return nodes[0] if len(nodes) == 1 else Or(tuple(nodes), typed)


def is_side_by_side(node: Node) -> TypeGuard[And]:
    """Whether the node is a list of things with only spaces between them."""
    return isinstance(node, And) and not node.typed


def is_plain(node: Node) -> bool:
    """Whether it is only unquoted words, with no field, sign or typed operator."""
    if isinstance(node, Text):
        return not (node.quoted or node.field)
    is_loose = isinstance(node, Weighted) or (isinstance(node, And | Or) and not node.typed)
    return is_loose and all(map(is_plain, children_of(node)))


def split_plain(node: Node) -> tuple[list[Node], list[Node]]:
    """What stands side by side at the top of a query: its plain words, and all the rest."""
    items = node.children if is_side_by_side(node) or node == EVERYTHING else (node,)
    return [item for item in items if is_plain(item)], [
        item for item in items if not is_plain(item)
    ]
