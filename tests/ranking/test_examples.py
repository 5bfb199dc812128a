"""The worked examples of each formula, through real files."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from deskfind.index.link_graph import pagerank, relative_ranks
from deskfind.search import formulas, telling
from tests.support import found

PHYSICS = {
    "D1": "Newton laws motion explain force",
    "D2": "Newton second law relates force mass acceleration",
    "D3": "Photosynthesis converts light energy chemical energy",
    "D4": "Force causes acceleration according Newton",
}


def scores(library, query, model, **options):
    return {hit.name: hit.score for hit in library.search(query, 0, model=model, **options).hits}


def test_bm25_of_cats(indexed):
    library = indexed(
        {
            "1": "the cat sat on the mat",
            "2": "the dog chased the cat",
            "3": "dogs and cats are common pets",
        }
    )
    expected = pytest.approx({"2": 0.496, "1": 0.458}, abs=5e-4)
    assert scores(library, '"cat"', "bm25", k1=1.5) == expected
    assert found(library, "cat", model="bm25") == ["2", "1", "3"]


def test_bm25_of_espresso(indexed):
    texts = {
        "short": ("espresso espresso machine", 10),
        "average": ("espresso espresso machine", 90),
        "3": ("espresso machine", 110),
        "4": ("espresso", 120),
        "5": ("", 120),
    }
    library = indexed(
        {n: text + " pad" * (size - len(text.split())) for n, (text, size) in texts.items()}
    )
    short = library.search("espresso machine", model="bm25").hits[0]
    assert (short.name, round(short.score, 4)) == ("short", 1.3744)
    rarities = {part.label: round(part.basis.rarity, 4) for part in short.explanation.parts}
    assert rarities == {"espresso": 0.2877, "machine": 0.5390}
    assert round(scores(library, "espresso machine", "bm25", b=0)["short"], 4) == 0.9346

    [part] = library.search("espresso name:average", model="bm25").hits[0].explanation.parts
    rarity, repetition, length = (value for _, value, _ in telling.factors(part))
    assert (repetition / 2.2, length) == pytest.approx((0.625, 1))
    assert part.value == pytest.approx(rarity * repetition)


def test_boolean(indexed):
    library = indexed(PHYSICS)
    assert found(library, "newton AND force", model="boolean") == ["D1", "D2", "D4"]
    assert found(library, 'newton AND NOT "law"', model="boolean") == ["D1", "D4"]
    assert found(library, "newton AND energy", model="boolean") == []


def test_tfidf(indexed):
    library = indexed(PHYSICS)
    for word, name, expected in [
        ("force", "D1", 0.0250),
        ("force", "D2", 0.0178),
        ("acceleration", "D4", 0.0602),
        ("energy", "D3", 0.2007),
    ]:
        assert round(scores(library, word, "tfidf")[name], 4) == expected


@pytest.mark.parametrize(("name", "expected"), [("D1", 0.500), ("D2", 0.863), ("D4", 0.863)])
def test_cosine_in_three_dimensions(indexed, name, expected):
    library = indexed(PHYSICS)
    vector = [scores(library, w, "tfidf").get(name, 0) for w in ("newton", "force", "acceleration")]
    cosine = formulas.cosine(vector[1] + vector[2], math.hypot(*vector), math.hypot(0, 1, 1))
    assert round(cosine, 3) == expected


def test_cosine_agrees_with_a_naive_one_over_all_stems(indexed):
    chance = random.Random(7)
    vocabulary = [
        f"{w}{end}"
        for w in ["law", "force", "cat", "dog", "pet", "mat", "car", "pen"]
        for end in ("", "s")
    ]
    texts = {}
    for _ in range(3):  # Later rounds replace files, which leaves deletions in several segments.
        new = {
            f"_{chance.randrange(20)}": chance.choices(vocabulary, k=chance.randint(1, 12))
            for _ in range(10)
        }
        library = indexed({name: " ".join(words) for name, words in new.items()})
        texts |= new
    counts = {name: Counter(w.removesuffix("s") for w in words) for name, words in texts.items()}
    files_with = Counter(stem for own in counts.values() for stem in own)
    for _ in range(20):
        words = chance.choices(vocabulary, k=chance.randint(1, 4))
        query, expected = Counter(word.removesuffix("s") for word in words), {}
        for name, own in counts.items():
            vector = {
                stem: count / own.total() * math.log10(len(counts) / files_with[stem])
                for stem, count in own.items()
            }
            if query.keys() & own.keys():
                norms = math.hypot(*vector.values()) * math.hypot(*query.values())
                expected[name] = sum(vector.get(s, 0) * n for s, n in query.items()) / norms
        assert scores(library, " ".join(words), "cosine", match="any") == pytest.approx(expected)


def test_pagerank_after_one_round():
    ranks = pagerank(4, np.array([0, 0, 1, 2, 3]), np.array([1, 2, 2, 0, 0]), rounds=1)
    assert ranks == pytest.approx([0.4625, 0.14375, 0.35625, 0.0375])


def test_a_page_without_links_spreads_its_rank():
    assert pagerank(2, np.array([0]), np.array([1]), rounds=1) == pytest.approx([0.2875, 0.7125])


@pytest.mark.parametrize(
    ("extension", "link"),
    [("html", '<a href="{}.html#top">see</a>'), ("md", "[see]({}.md)"), ("md", "[[{}|see]]")],
)
def test_pagerank_of_linked_files(indexed, folder, extension, link):
    links = {"A": "BC", "B": "C", "C": "A", "D": "A"}
    files = {f"{name}.{extension}": " ".join(map(link.format, to)) for name, to in links.items()}
    snapshot = indexed(files).snapshot()
    docs = np.array([snapshot.find(str(folder / name)) for name in files])
    expected = pytest.approx([0.3869, 0.2020, 0.3736, 0.0375], abs=5e-5)
    assert relative_ranks(snapshot, docs) / 4 == expected
