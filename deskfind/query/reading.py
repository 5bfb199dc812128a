"""Says in plain words how a query was read."""

from deskfind.query import tree
from deskfind.query.filters import describe_filter
from deskfind.query.tree import (
    And,
    Filter,
    Meant,
    Near,
    Node,
    Not,
    Optional,
    Or,
    Text,
    Weighted,
)

_PLACES = {"from": "the sender", "to": "the recipients"}


def reading(root: Node) -> str:
    """The query as a phrase, with brackets wherever two readings would be possible."""
    # Children come before their parents here, so a deep query needs no deep recursion.
    operands: dict[int, str] = {}
    for node in reversed(list(tree.walk(root))):
        below = [operands[id(child)] for child in tree.children_of(node)]
        said = _saying(node, below)
        operands[id(node)] = f"({said})" if len(below) > 1 else said
    return said


def _saying(node: Node, below: list[str]) -> str:
    match node:
        case Text():
            return _text(node)
        case Filter():
            return describe_filter(node)
        case Near(distance=distance) if len(below) == 2:
            return f"{below[0]} within {_words(distance)} of {below[1]}"
        case Near(distance=distance):
            return f"{', '.join(below)} with at most {_words(distance)} between"
        case And():
            return " and ".join(below) or "all files"
        case Or():
            return " or ".join(below) or "nothing"
        case Meant():
            words = " ".join(n.text for n in tree.walk(node) if isinstance(n, Text))
            return f"about “{words}”" if words else "like the file"
        case Not():
            return f"not {below[0]}"
        case Optional():
            return f"preferably {below[0]}"
        case Weighted(weight=weight):
            return f"{below[0]} ×{weight:g}"
    return below[0]


def _words(count: int) -> str:
    return "1 word" if count == 1 else f"{count} words"


def _text(node: Text) -> str:
    said = f"“{node.text}”"
    if node.quoted:
        said = f"the phrase {said}" if " " in node.text else f"exactly {said}"
    elif node.has_wildcards:
        said = f"a word like {said}"
    elif node.unfinished:
        said = f"“{node.text}…”"
    if node.typos:
        said += " with up to 1 typo" if node.typos == 1 else f" with up to {node.typos} typos"
    if node.field:
        said += f" in {_PLACES.get(node.field, f'the {node.field}')}"
    return said
