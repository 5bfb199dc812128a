import random
from io import BytesIO

import numpy as np
import pytest

from deskfind.extract.document import Document, State
from deskfind.extract.kinds import Kind
from deskfind.index import merge
from deskfind.index.builder import build_segment
from deskfind.index.record import RAGGED_COLUMNS, Record, Source
from deskfind.index.sections import SectionFile
from deskfind.index.segment import Segment

LANGUAGES = ["english"]


def record(number):
    rng = random.Random(number)
    text = " ".join(f"w{rng.randrange(900)}" for _ in range(rng.choice((0, 3, 200, 9000))))
    document = Document(Kind.TEXT, State.INDEXED, "", text=text.encode())
    return Record(Source(f"/files/{number}.txt", number + 1, 1, len(text), 0.0), document)


def segment(numbers):
    return Segment(SectionFile.in_memory(build_segment(list(map(record, numbers)), LANGUAGES)))


@pytest.mark.parametrize("stretch", [7, 1000, merge._STRETCH])
def test_a_merge_keeps_the_live_rows_whole_wherever_its_stretches_end(monkeypatch, stretch):
    monkeypatch.setattr(merge, "_STRETCH", stretch)
    live = np.random.default_rng(0).random(30) < 0.6
    sources = [
        (segment(range(first, first + 10)), live[first : first + 10]) for first in (0, 10, 20)
    ]
    merged = Segment(SectionFile.in_memory(merge.merge_segments(sources, LANGUAGES, BytesIO())))
    fresh = segment(live.nonzero()[0].tolist())
    assert merged.count == fresh.count
    for doc in range(fresh.count):
        assert merged.text(doc) == fresh.text(doc)
        for name in RAGGED_COLUMNS:
            assert merged.ragged[name].row(doc).tolist() == fresh.ragged[name].row(doc).tolist()
