"""Synonyms, added words, 'more like this' and relevance feedback."""

import math

import pytest

from deskfind.search.browsing import Browser
from deskfind.search.options import Options
from tests.support import found

FILES = {
    "a.txt": "jaguar engine gearbox",
    "b.txt": "jaguar jungle prey hunting",
    "c.txt": "leopard jungle prey hunting",
    "d.txt": "car engine gearbox",
    "e.txt": "motor vehicle tax",
    "f.txt": "automobile insurance",
}


@pytest.fixture
def small(indexed):
    return indexed(FILES)


def labels(hit):
    return {part.label for part in hit.explanation.parts}


def test_a_synonym_is_visible_has_its_own_part_and_can_be_removed(small):
    small.synonyms.write("car, automobile, motor vehicle\n")
    results = small.search("cars")
    assert results.hits[0].name == "d.txt"
    assert {hit.name: labels(hit) for hit in results.hits[1:]} == {
        "e.txt": {"motor vehicle"},
        "f.txt": {"automobile"},
    }
    assert [word.origin for word in results.words] == ["", *["synonym of cars"] * 2]
    assert "automobile" in results.reading
    assert found(small, "cars", without=("motor vehicle",)) == ["d.txt", "f.txt"]
    assert found(small, '"car"') == ["d.txt"]


def test_an_added_word_has_its_own_part_below_the_typed_one(small):
    typed, added = small.search("car", added=("leopard",)).hits
    assert (typed.name, added.name, labels(added)) == ("d.txt", "c.txt", {"leopard"})


def test_more_like_this_shows_the_words_that_it_adds(small, folder):
    like = (str(folder / "b.txt"), ())
    results = small.search("", like=like)
    assert [hit.name for hit in results.hits] == ["c.txt", "a.txt"]
    assert labels(results.hits[0]) == {"jungle", "prey", "hunting"}
    assert {word.text for word in results.words} == {"jaguar", "jungle", "prey", "hunting"}
    assert found(small, "", like=like, without=("jaguar",)) == ["c.txt"]


def test_marks_rerank_by_robertson_sparck_jones_weights(small, folder):
    query, options = "engine OR jungle", {"model": "bm25"}
    jungle, engine = ((str(folder / name), ()) for name in ("b.txt", "a.txt"))
    assert found(small, query, **options) == ["a.txt", "d.txt", "b.txt", "c.txt"]
    assert found(small, query, not_relevant=(engine,), **options)[:2] == ["b.txt", "c.txt"]
    best = small.search(query, relevant=(jungle,), **options).hits[0]
    # In 1 of 1 relevant files, and in 1 of the 5 others.
    odds_ratio = (1.5 / 0.5) / (1.5 / 4.5)
    assert best.name == "b.txt"
    assert best.explanation.parts[0].basis.rarity == pytest.approx(math.log(1 + odds_ratio))


def test_relevant_files_suggest_words_but_add_none(small, folder):
    ranking = small.rank("jaguar", Options(relevant=((str(folder / "b.txt"), ()),)))
    assert sorted(Browser(ranking).suggested_words()) == ["hunting", "jungle", "prey"]
    assert [word.text for word in ranking.words] == ["jaguar"]
