"""Picks the words that mark out some documents: for 'more like this' and relevance feedback."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from deskfind.arrays import Array, locate
from deskfind.index.inversion import Field
from deskfind.search import formulas
from deskfind.search.lexicon import Lexicon
from deskfind.text.analysis import analyse
from deskfind.text.common_words import COMMON_WORDS
from deskfind.text.stemming import stems

_BYTES_READ = 256 << 10
_CANDIDATES = 120


def telling_words(
    lexicon: Lexicon, relevant: Array, irrelevant: Array, known: Collection[bytes], count: int
) -> list[str]:
    """The words that best lead from the relevant documents to others, less `known` words."""
    snapshot, language = lexicon.snapshot, next(iter(lexicon.languages), "")
    uses = Counter[bytes]()
    for segment, doc in map(snapshot.locate, relevant.tolist()):
        tokens = analyse(segment.text(doc, 0, _BYTES_READ).decode(errors="ignore").encode())
        counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
        uses.update(
            {
                w: n
                for w, n in zip(tokens.vocabulary, counts.tolist(), strict=True)
                if n and _may_tell(w)
            }
        )

    def stem(word: bytes) -> bytes:
        return stems([word], language)[0] if language else word

    taken, scored = set(map(stem, known)), []
    files = snapshot.statistics(Field.BODY).files
    for word in sorted(uses, key=lambda word: (-uses[word], -len(word), word))[:_CANDIDATES]:
        if stem(word) in taken:
            continue
        taken.add(stem(word))
        docs = lexicon.forms(word).postings(Field.BODY).docs
        good, bad = (
            (int(locate(docs, marked)[0].sum()), len(marked)) for marked in (relevant, irrelevant)
        )
        if len(docs) > good[0]:
            rarity = formulas.feedback_rarity(files, len(docs), good, bad)
            scored.append((-good[0] * rarity * formulas.repetition(float(uses[word]), 3), word))
    return [word.decode() for _, word in sorted(scored)[:count]]


def _may_tell(word: bytes) -> bool:
    return len(word) > 2 and not word.isdigit() and word not in COMMON_WORDS
