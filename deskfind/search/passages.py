"""Whole passages of hits: as snippets of a match by meaning, for reranking, and for programs."""

import re
from dataclasses import dataclass

import numpy as np

from deskfind.arrays import Array
from deskfind.search.parts import Contribution
from deskfind.search.preview import Preview
from deskfind.search.records import Snippet
from deskfind.search.scoring import Scoring

BY_MEANING = "by meaning"
RERANKED = 20
"""How many of the top hits the cross-encoder reads."""
_SNIPPET_LENGTH = 500
_PER_HIT = 3
_NEARLY_AS_CLOSE = 0.9


@dataclass(frozen=True, slots=True)
class Passage:
    """About a paragraph of a hit."""

    path: str
    inside: tuple[str, ...]
    page: int | None
    score: float
    text: str


def best_passages(scoring: Scoring, doc: int) -> list[tuple[str, int | None, float]]:
    """The text and page of a document's best passages, each with its share of the best's worth."""
    preview = Preview(scoring.snapshot, scoring.units, doc)
    found = scoring.similarity.best_passages(doc, _PER_HIT) if scoring.similarity else []
    if not found and preview.section_count:
        found = [(*preview.around_best_match(), 1.0)]
    return [
        (preview.passage(start, stop).text.strip(), preview.page_at(start), cosine / found[0][2])
        for start, stop, cosine in found
        if cosine >= _NEARLY_AS_CLOSE * found[0][2]
    ]


def meaning_snippet(scoring: Scoring, doc: int) -> Snippet | None:
    """A document's closest passage, with any words of the query in it marked."""
    found = scoring.similarity.best_passages(doc, 1) if scoring.similarity else []
    if not found:
        return None
    preview = Preview(scoring.snapshot, [unit for unit in scoring.units if not unit.is_common], doc)
    passage = preview.passage(*found[0][:2])

    def one_line(text: str) -> str:
        return re.sub(r"[\s\x00-\x1f]+", " ", text).lstrip()

    text = one_line(passage.text).rstrip()
    if len(text) > _SNIPPET_LENGTH:
        text = text[: max(text.rfind(" ", 0, _SNIPPET_LENGTH), _SNIPPET_LENGTH // 2)]
    marks = [
        (len(one_line(passage.text[: m.start])), len(one_line(passage.text[: m.end])), m.word)
        for m in passage.marks
    ]
    marks = [mark for mark in marks if mark[1] <= len(text)]
    page = preview.page_at(found[0][0])
    return Snippet(text, tuple(m[:2] for m in marks), page, tuple(m[2] for m in marks), BY_MEANING)


def reranked(scoring: Scoring, query: str, top: Array, best_score: float) -> Contribution:
    """A part for the `top` slots, from a model that reads query and passage together."""
    from deskfind.meaning.cross_encoder import load_cross_encoder

    encoder, slots = load_cross_encoder(), np.sort(top)
    texts = [
        next(iter(best_passages(scoring, doc)), ("",))[0]
        for doc in scoring.docs.take(slots).tolist()
    ]
    logits = np.array([encoder.logit(query, text) for text in texts])
    values = best_score / (1 + np.exp(-logits / 4))
    return Contribution("reranked", "rerank", None, slots, values)
