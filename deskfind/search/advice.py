"""Says why a query finds nothing, and offers a spelling that would find something."""

import re

from deskfind.query import tree
from deskfind.query.reading import reading
from deskfind.query.tree import And, Filter, Hint, Node, Text
from deskfind.search.lexicon import Lexicon
from deskfind.search.matching import PLAIN_FIELDS, Matching
from deskfind.search.units import positive_leaves
from deskfind.text.folding import fold

_MOST_CLAUSES = 30
_MOST_RESPELLED = 4
_MOST_COMPARED = 200_000


def culprits(matching: Matching, root: Node, query: str) -> list[Hint]:
    """The clauses that match no file, or else those without which some file would match."""
    if root == tree.NOTHING:
        return []
    if not matching.snapshot.live.any():
        return [Hint("Nothing is indexed yet.")]
    clauses = _clauses(root)[:_MOST_CLAUSES]
    empty = [clause for clause in clauses if not len(matching.docs(clause))]
    if empty:
        return [_hint(f"No file matches {reading(clause)}.", clause, query) for clause in empty[:3]]
    gains = [
        (len(matching.docs(And((*clauses[:index], *clauses[index + 1 :])))), index)
        for index in range(len(clauses))
    ]
    # A filter or an exclusion is the likelier mistake, and after those the word that costs most.
    gain, index = max(
        gains, key=lambda g: (g[0] > 0, not isinstance(clauses[g[1]], Text), g[0]), default=(0, 0)
    )
    if not gain:
        return [Hint("Each part matches some file, but no file matches them all.")]
    files = "1 file matches" if gain == 1 else f"{gain:,} files match"
    return [_hint(f"{files} if you leave out {reading(clauses[index])}.", clauses[index], query)]


def respelled(matching: Matching, root: Node, query: str) -> str:
    """The query with the commonest near spelling in place of each unknown word; "" if none."""
    words = [n for n, _, _ in positive_leaves(root) if isinstance(n, Text) and not n.has_wildcards]
    unknown = [
        token.word.decode()
        for node in words
        if not len(matching.docs(node))
        for token in node.tokens
        if token.span == 1 and len(token.word) > 2 and not token.word.isdigit()
        if not matching.lexicon.forms(token.word).fields
    ]
    better = {word: _spelling(matching.lexicon, word) for word in unknown[:_MOST_RESPELLED]}
    result = re.sub(r"[^\W_]+", lambda typed: better.get(fold(typed[0])) or typed[0], query)
    return result if result != query else ""


def _spelling(lexicon: Lexicon, word: str) -> str:
    """In a large vocabulary it looks only among words that begin alike, as most typos do."""
    dictionaries = [segment.lists.dictionary for segment in lexicon.snapshot.segments]
    for length in range(len(word)):
        prefixes = {word[:length], (word[1:2] + word[0] + word[2:])[:length]}
        sizes = (len(each.starting_with(p.encode())) for each in dictionaries for p in prefixes)
        if sum(sizes) <= _MOST_COMPARED:
            break
    edits = 1 if len(word) < 6 else 2
    found = (each.similar(word, edits, prefix) for each in dictionaries for prefix in prefixes)
    near = sorted({(distance, text) for some in found for _, text, distance in some})[:40]
    ranked = ((distance, -_files_with(lexicon, text), text) for distance, text in near)
    return min((entry for entry in ranked if entry[1]), default=(0, 0, ""))[2]


def _files_with(lexicon: Lexicon, word: str) -> int:
    return sum(len(lexicon.exact(word.encode()).postings(field).docs) for field in PLAIN_FIELDS)


def _clauses(node: Node) -> list[Node]:
    if isinstance(node, And) and node.children:
        return [clause for child in node.children for clause in _clauses(child)]
    return [node]


def _hint(message: str, clause: Node, query: str) -> Hint:
    leaf = next((n for n in tree.walk(clause) if isinstance(n, Text | Filter)), None)
    typed = leaf.text if isinstance(leaf, Text) else leaf.value if leaf else ""
    start = query.find(typed)
    return Hint(message, start, start + len(typed)) if start >= 0 else Hint(message)
