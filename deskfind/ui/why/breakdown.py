"""Lays out one hit's explanation, or two hits side by side, as blocks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from deskfind.search import telling
from deskfind.search.browsing import Row
from deskfind.search.parts import Part
from deskfind.search.records import Clause, Hit, Word
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Block, Heading, Paragraph
from deskfind.ui.look.canvas import Marks
from deskfind.ui.look.theme import Type
from deskfind.ui.why.blocks import Bar, ClauseLine, Factors, Piece
from deskfind.ui.wording import one_line, points

_FEW_PARTS = 3
"""With no more than these there is room to show the largest opened."""
_MOST_BARS = 60
_MOST_CLAUSES = 100


def lead(sentence: str, words: Sequence[Word]) -> Block:
    """The opening sentence, with the query's words in their colours."""
    sentence = one_line(sentence)
    return Paragraph(sentence, Type.LEAD, "text", _quoted(sentence, words))


def bars(
    hit: Hit, best: float, opened: Mapping[int, bool], set_open: Callable[[int, bool], object]
) -> Iterator[Block]:
    """Each bar starts where the one before it ends, so they add up to the score above them."""
    parts = hit.explanation.parts
    if not any(part.value for part in parts):
        return
    scale = max(best, sum(part.value for part in parts if part.value > 0))
    pieces = _pieces(parts, scale)
    yield Heading(tr("Points"), tr("the best in this list has {}").format(points(best, best)))
    score = points(hit.score, best)
    yield Bar(f"{tr('Score')}: {score}", tr("Score"), score, [pieces], is_total=True)
    for index, part in enumerate(parts[:_MOST_BARS]):
        label, value = one_line(part.label), points(part.value, best)
        bar = Bar(f"{label}: {value}", label, value, [[pieces[index]]])
        yield bar
        if telling.formula(part):
            bar.is_open = opened.get(index, index == 0 and len(parts) <= _FEW_PARTS)
            bar.action = partial(set_open, index, not bar.is_open)
            yield from [Factors(part)] * bar.is_open
    if rest := parts[_MOST_BARS:]:
        label = tr("{:,} smaller parts").format(len(rest))
        value = points(sum(part.value for part in rest), best)
        yield Bar(f"{label}: {value}", label, value, [pieces[_MOST_BARS:]])


def clause_lines(clause: Clause | None) -> list[Block]:
    """The Boolean expression as a tree."""

    def walk(node: Clause, depth: int) -> Iterator[Block]:
        label, verdict = one_line(node.text), tr("met") if node.met else tr("not met")
        yield ClauseLine(f"{label}: {verdict}", label, node.met, depth)
        for child in node.children:
            yield from walk(child, depth + 1)

    lines = list(walk(clause, 0))[:_MOST_CLAUSES] if clause else []
    return [Heading(tr("How it meets your search")), *lines] if lines else []


def comparison(rows: Sequence[Row], best: float) -> Iterator[Block]:
    """Paired bars, with the largest difference first."""
    hits = [row.hit for row in rows]
    values: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]
    words: dict[str, int | None] = {}
    for own, hit in zip(values, hits, strict=True):
        for part in hit.explanation.parts:
            own[part.label] += part.value
            words[part.label] = part.word
    labels = sorted(words, key=lambda label: -abs(values[0][label] - values[1][label]))
    yield Paragraph(one_line(_verdict(hits, values, labels, best)), Type.LEAD)
    for letter, row in zip("AB", rows, strict=True):
        text = f"{letter}   {one_line(row.hit.name)}  ·  {telling.ordinal(row.place + 1)}"
        yield Paragraph(text, Type.BODY, "muted")
    if best <= 0:
        return
    yield Heading(tr("Points, by largest difference"), "A  ·  B")
    value = "  ·  ".join(points(hit.score, best) for hit in hits)
    totals = [_pieces(hit.explanation.parts, best) for hit in hits]
    yield Bar(f"{tr('Score')}: {value}", tr("Score"), value, totals, is_total=True)
    for label in labels[:_MOST_BARS]:
        value = "  ·  ".join(points(own[label], best) for own in values)
        tracks = [[(0.0, max(own[label], 0) / best, words[label])] for own in values]
        yield Bar(f"{one_line(label)}: {value}", one_line(label), value, tracks)


def _verdict(
    hits: Sequence[Hit], values: Sequence[dict[str, float]], labels: Sequence[str], best: float
) -> str:
    difference = values[0][labels[0]] - values[1][labels[0]] if labels else 0
    if not difference:
        return tr("A and B score the same in every part.")
    gap = hits[0].score - hits[1].score
    standing = tr("{} leads by {} points.").format("AB"[gap < 0], points(abs(gap), best))
    largest = tr("The largest difference is “{}”, where {} has {} more.")
    return f"{standing} " * bool(gap) + largest.format(
        labels[0], "AB"[difference < 0], points(abs(difference), best)
    )


def _pieces(parts: Sequence[Part], scale: float) -> list[Piece]:
    pieces, start = [], 0.0
    for part in parts:
        pieces.append((start, part.value / scale, part.word))
        start += part.value / scale
    return pieces


def _quoted(sentence: str, words: Sequence[Word]) -> Marks:
    texts = (word.text.strip("“”") for word in words)
    found = ((sentence.find(f"“{text}”") + 1, text) for text in texts)
    return [(at, at + len(text), index) for index, (at, text) in enumerate(found) if at]
