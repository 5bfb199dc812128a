"""How close each document's best passage is in meaning to what was asked."""

import numpy as np

from deskfind.arrays import NONE, Array
from deskfind.meaning.embedder import load_embedder
from deskfind.meaning.vectors import Vectors
from deskfind.query.tree import Node, Text
from deskfind.search.fusion import UNRELATED
from deskfind.search.lexicon import Lexicon
from deskfind.search.units import positive_leaves, typed_text
from deskfind.text.common_words import COMMON_WORDS

SPREAD = 0.3
"""A passage whose cosine is this far below the best one's is no match by meaning."""
_PASSAGES_COMPARED = 8


class Similarity:
    """The query's cosine with every passage."""

    def __init__(self, lexicon: Lexicon, model: str, root: Node, like: Array) -> None:
        """What was asked is the words typed, and the opening of the document in `like`, if any."""
        self.vectors = vectors = Vectors.of(lexicon.snapshot, model)
        embedder = load_embedder(model)
        typed = [n for n, _, _ in positive_leaves(root) if isinstance(n, Text) and not n.origin]
        words = [t.word for node in typed for t in node.tokens if t.span == 1]
        # Nonsense is close to other nonsense, such as hashes, so it is not embedded at all.
        makes_sense = any(
            embedder.knows(word.decode()) or lexicon.forms(word).fields
            for word in set(words) - COMMON_WORDS or words
        )
        aims = [embedder.embed(typed_text(root))] if makes_sense else []
        for row in (vectors.rows_of(int(like[0])) if len(like) else NONE)[
            :_PASSAGES_COMPARED
        ].tolist():
            aims.append(vectors.codes(row) * vectors.column("scale")[row])
        self.by_row = np.zeros(len(vectors.column("scale")), np.float32)
        if aims and (length := np.linalg.norm(aim := np.sum(aims, axis=0))):
            self.by_row = vectors.similarities((aim / length).astype(np.float32))

        self.by_doc = vectors.best_by_document(self.by_row)
        """Of each document's best passage; NaN where it has no vector."""
        if lexicon.snapshot.has_deletions:
            self.by_doc[~lexicon.snapshot.live] = np.nan
        self.by_doc[like] = np.nan
        self.best = float(self.by_doc[self.by_doc > 0].max(initial=0))

    def mask(self) -> Array:
        """Which documents match by meaning."""
        return self.by_doc >= max(UNRELATED, self.best - SPREAD)

    def best_passages(self, doc: int, count: int) -> list[tuple[int, int, float]]:
        """The start, stop and cosine of a document's closest passages, best first."""
        rows = self.vectors.rows_of(doc)
        rows = rows.take((-self.by_row.take(rows)).argsort(kind="stable")[:count])
        columns = (self.vectors.column("start"), self.vectors.column("size"), self.by_row)
        found = zip(*(column.take(rows).tolist() for column in columns), strict=True)
        return [(start, start + size, cosine) for start, size, cosine in found if cosine > 0]
