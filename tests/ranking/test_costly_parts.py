"""Nearness and prefixes are scored only where they can matter, which changes no result."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskfind.search import scores, standard
from deskfind.search.options import Options, Weights

WORDS = ["lease", "leases", "leaseholder", "rent", "rental", "notice", "the", *"abcdefgh"]
QUERIES = ["lease rent", "the notice rent lease", "notice lea", "rent", "lease rnet~", '"a b" rent']


@pytest.fixture
def many(indexed):
    rng = random.Random(1)
    texts = [" ".join(rng.choices(WORDS, k=rng.choice([3, 8, 60]))) for _ in range(400)]
    return indexed({f"{number}.txt": rng.choice(texts) for number in range(600)})


@pytest.mark.parametrize(
    "options",
    [{}, {"match": "any"}, {"k1": 0}, {"weights": Weights(nearness=5)}, {"model": "bm25"}],
)
def test_the_first_hits_are_those_of_the_whole_list(many, monkeypatch, options):
    monkeypatch.setattr(scores, "_FIRST_ROUND", 2)
    for query in QUERIES:
        ask = {"snippets": False, "unfinished": True, **options}
        everything = many.search(query, 0, **ask).hits
        for limit in (1, 7, 40):
            assert many.search(query, limit, **ask).hits == everything[:limit], query
        by_size = many.search(query, 10, sort="size", **ask).hits
        assert all(hit in everything for hit in by_size), query
        ranking = many.rank(query, Options(unfinished=True, **options))
        assert ranking.best_score == everything[0].score
        assert (
            ranking.hits(0, 3, snippets=False) + ranking.hits(3, 90, snippets=False)
            == everything[:90]
        )


def test_most_hits_need_no_positions_for_the_top_few(many, monkeypatch):
    monkeypatch.setattr(scores, "_FIRST_ROUND", 10)
    looked_at, plain = [], standard.has_neighbour

    def watched(spans, others, distance):
        looked_at.extend(spans.postings().docs)
        return plain(spans, others, distance)

    monkeypatch.setattr(standard, "has_neighbour", watched)
    total = many.search("lease rent", 3, snippets=False).total
    assert 0 < len(looked_at) < total * 0.8


def test_threads_that_share_a_ranking_add_each_part_once(many):
    options = Options(sort="date")
    expected = many.rank("notice lease rent", options).hits(0, 50, snippets=False)
    with ThreadPoolExecutor(4) as threads:
        for _ in range(20):
            ranking = many.rank("notice lease rent", options)
            asked = [threads.submit(ranking.hits, 0, 50, snippets=False) for _ in range(4)]
            assert [answer.result() for answer in asked] == [expected] * 4
