"""The quality of the ranking on four public test collections."""

from statistics import fmean

import pytest

from deskfind.evaluation.collection import Collection
from deskfind.evaluation.comparison import Trial
from deskfind.evaluation.experiment import staged
from deskfind.storage.settings import Settings
from tests.support import shared

TEXTBOOK_BM25 = {"cranfield": 0.367, "cisi": 0.355, "cacm": 0.491, "npl": 0.432}


def test_bm25_is_the_textbooks_and_standard_beats_it():
    standard = []
    for name, expected in TEXTBOOK_BM25.items():
        with staged(Collection(shared(f"collections/{name}")), Settings()) as experiment:
            experiment.library.update()
            comparison = experiment.compare(Trial(("bm25", "standard")))
        bm25, ours = (scores.metrics.ndcg for scores in comparison.models)
        assert bm25 == pytest.approx(expected, abs=0.015), name
        assert ours > bm25, name
        standard.append(ours)
    assert fmean(standard) >= 0.445
