"""Puts an explanation into words, the same for the window and the command line."""

from deskfind.search import formulas
from deskfind.search.parts import Part
from deskfind.search.records import Hit

_RARE, _COMMON = 0.05, 0.3


def ordinal(number: int) -> str:
    """1st, 2nd, 11th."""
    ending = (
        "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number:,}{ending}"


def times(count: int) -> str:
    """once, twice, 6 times."""
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def summary(hit: Hit, place: int, total: int, words: tuple[str, ...], sort: str) -> str:
    """One sentence on why a hit stands at a place, counted from 0. `words` are the query's."""
    standing, parts = f"{ordinal(place + 1)} of {total:,}", hit.explanation.parts
    if not parts or not parts[0].value:
        order = "path" if sort == "relevance" else sort
        return f"{standing} by {order}. It matches, and has no score."
    # The bonus for a typed form only adds to a part of the same word, which says more.
    part = next((p for p in parts if p.word == parts[0].word and p.kind != "exact"), parts[0])
    reason = _reason(part, "" if part.word is None else words[part.word])
    if sort != "relevance":
        return f"{standing} by {sort}. It scores mostly because {reason}."
    return f"{standing}, mostly because {reason}."


def factors(part: Part) -> list[tuple[str, float, str]]:
    """The factors whose product is the part: each one's name, value, and the counts behind it."""
    if not (basis := part.basis):
        return []
    found = [("rarity", basis.rarity, f"in {basis.files_with:,} of {basis.files:,} files")]
    if part.kind != "exact":
        length = "1 word" if part.words == 1 else f"{part.words:,} words"
        length += f" against {basis.average_words:,.0f}" * (basis.scheme == "bm25")
        found += [
            ("repetition", part.repetition, times(part.count)),
            ("length", part.length, length),
        ]
    return found if basis.weight == 1 else [("weight", basis.weight, ""), *found]


def formula(part: Part) -> str:
    """The part's formula with its numbers filled in, or else a sentence on where it comes from."""
    if not (basis := part.basis):
        return _NOTES.get(part.kind, "")
    weight = "" if basis.weight == 1 else f"{basis.weight:.3g} × "
    files, files_with, count = basis.files, basis.files_with, part.count
    if basis.scheme != "bm25":
        product = f"{weight}{count} / {part.words} × log10({files} / {files_with})"
        if basis.scheme == "cosine" and part.value:
            norms = basis.weight * count / part.words * basis.rarity / part.value
            product += f" / {norms:.4g} (the lengths of both vectors)"
        return f"{product} = {part.value:.4f}"
    rarity = f"ln(1 + ({files} − {files_with} + 0.5) / ({files_with} + 0.5))"
    if basis.rarity != formulas.rarity(files, files_with):
        rarity = f"{basis.rarity:.3f} (rarity, reweighted by your marks)"
    if part.kind == "exact":
        return f"{weight}{rarity} = {part.value:.3f}"
    k1, b = f"{basis.k1:g}", f"{basis.b:g}"
    length = f"1 − {b} + {b} × {part.words} / {basis.average_words:.1f}"
    saturation = f"{count} × ({k1} + 1) / ({count} + {k1} × ({length}))"
    return f"{weight}{rarity} × {saturation} = {part.value:.3f}"


def _reason(part: Part, word: str) -> str:
    word = word if word.endswith("”") else f"“{word}”"
    if not part.basis:
        return _REASONS[part.kind].format(label=part.label, word=word)
    if part.kind == "nearness":
        return f"your words stand close together {times(part.count)} here"
    if part.kind not in ("body", "exact"):
        place = part.label.rpartition(" in the ")[2]
        return (
            f"{word} is in its {place}" if place != "folder" else f"{word} is in its folder's name"
        )
    share = part.basis.files_with / part.basis.files
    if share <= _RARE or (part.basis.files_with == 1 and share < _COMMON):
        return f"{word} is rare in your files and appears {times(part.count)} here"
    if part.length > 1.15:
        return f"{word} appears {times(part.count)} in this short file"
    return f"{word} appears {times(part.count)} here"


_REASONS = {
    "whole": "{label}",
    "links": "many of your files link to it",
    "loose": "it has a word close to {word}",
    "meaning": "it is close in meaning to your query",
    "rerank": "the reranker found its best passage a good answer",
}
_NOTES = {
    "whole": "A file that is just what you typed gets enough to lead those that are not.",
    "links": "Its PageRank among your linked files is above the average.",
    "loose": "A word that only begins or looks like yours scores below the word itself.",
    "meaning": "It grows with the cosine between your query and the file's closest passage.",
    "rerank": "A second model read your query together with the file's best passage.",
}
