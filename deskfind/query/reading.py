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
    Required,
    Text,
    Weighted,
)

_PLACES = {"from": "the sender", "to": "the recipients"}


def reading(node: Node) -> str:
    """The node as a phrase, with brackets wherever two readings would be possible."""
    match node:
        case Text():
            return _text(node)
        case Filter():
            return describe_filter(node)
        case Near((left, right), distance):
            return f"{_operand(left)} within {_words(distance)} of {_operand(right)}"
        case Near(children, distance):
            return f"{', '.join(map(_operand, children))} with at most {_words(distance)} between"
        case And(children):
            return " and ".join(map(_operand, children)) or "all files"
        case Or(children):
            return " or ".join(map(_operand, children)) or "nothing"
        case Meant(child):
            words = " ".join(n.text for n in tree.walk(child) if isinstance(n, Text))
            return f"about “{words}”" if words else "like the file"
        case Not(child):
            return f"not {_operand(child)}"
        case Required(child):
            return _operand(child)
        case Optional(child):
            return f"preferably {_operand(child)}"
        case Weighted(child, weight):
            return f"{_operand(child)} ×{weight:g}"


def _operand(node: Node) -> str:
    return f"({reading(node)})" if len(tree.children_of(node)) > 1 else reading(node)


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
