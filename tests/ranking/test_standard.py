"""What the default model promises."""

import math
import random

import pytest

from deskfind.search import telling
from deskfind.search.options import Weights
from tests.support import found

WORDS = ["lease", "leases", "rent", "tenant", "notice", "the", "of", "period"]
OTHERS = {f"other{number}.txt": f"nothing much {number}" for number in range(10)}


def page(title, body):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


def kinds(hit):
    return {part.kind for part in hit.explanation.parts}


def scores(library, query, **options):
    return {hit.name: hit.score for hit in library.search(query, 0, **options).hits}


@pytest.mark.parametrize("query", ["tax return 2024", "Tax_Return-2024.txt", "taxreturn2024"])
def test_a_typed_name_comes_first(indexed, query):
    rival = {"tax return 2024 txt/tax return 2024 notes.txt": "tax return 2024 txt " * 50}
    library = indexed({"Tax_Return-2024.txt": "forms", **rival, **OTHERS})
    assert found(library, query)[0] == "Tax_Return-2024.txt"


@pytest.mark.parametrize("title", ["Giving notice", "What is it?"])
def test_a_typed_title_comes_first(indexed, title):
    rival = page(f"More on {title}", f"{title} " * 50)
    library = indexed({"a.html": rival, "b.html": page(title, "see a lawyer"), **OTHERS})
    assert found(library, title) == ["b.html", "a.html"]


def test_the_typed_form_comes_first_even_against_more_mentions(indexed):
    library = indexed({"a.txt": "claim claim claim", "b.txt": "we saw the claims today", **OTHERS})
    assert found(library, "claims") == ["b.txt", "a.txt"]
    assert found(library, "claim") == ["a.txt", "b.txt"]


def test_near_words_beat_distant_ones(indexed):
    library = indexed({"a.txt": "notice x x x x period", "b.txt": "x x x x notice period"})
    near, far = library.search("notice period").hits
    assert (near.name, kinds(near) - kinds(far)) == ("b.txt", {"nearness"})


def test_the_name_title_and_folder_each_add_a_part_with_its_own_weight(indexed):
    library = indexed({"lease/my lease.html": page("A lease", "the lease"), **OTHERS})
    every = {"body", "name", "title", "folder", "exact"}
    assert kinds(library.search("lease").hits[0]) == every
    for kind in every:
        assert kinds(library.search("lease", weights=Weights(**{kind: 0})).hits[0]) == every - {
            kind
        }


def test_a_question_is_ranked_by_the_words_that_tell(indexed):
    library = indexed({"a.txt": "what is the", "b.txt": "a long note on a deposit", **OTHERS})
    assert found(library, "what is the deposit?", match="any") == ["b.txt", "a.txt"]
    assert found(library, "what is the deposit?", match="any", model="bm25")[0] == "a.txt"


def test_links_lift_a_page_and_push_down_no_other_file(indexed, folder):
    pages = {f"web/{n}.html": page("", 'lease <a href="hub.html"></a>') for n in range(3)}
    library = indexed({**pages, "web/hub.html": page("", "lease"), "plain/a.txt": "lease"})
    hub, *others = library.search("lease").hits
    assert (hub.name, kinds(hub) - kinds(others[0])) == ("hub.html", {"links"})
    assert len({hit.score for hit in others}) == 1
    for name in pages:
        (folder / name).write_text(page("", "lease"))
    library.update()
    assert len(set(scores(library, "lease").values())) == 1


@pytest.mark.parametrize("model", ["standard", "bm25", "tfidf", "cosine", "boolean"])
def test_parts_add_up_are_told_and_owe_nothing_to_filters(indexed, model):
    chance = random.Random(1)

    def some(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    hub = '<a href="/kept/hub.html"></a>'
    names = [f"{chance.choice(['kept', 'rent'])}/{some(2)}.html" for _ in range(40)]
    files = {name: page(some(2), some(12) + hub) for name in names}
    library = indexed({**files, "kept/hub.html": page("rent", "the lease rent notice")})
    special = ['"the lease"', "lea* rent", "tenent~ lease^3", "rent NEAR/2 notice", "title:rent"]
    for query in [*special, *(some(4) for _ in range(20))]:
        hits = library.search(query, 0, model=model, match="any").hits
        filtered = library.search(f"{query} dir:kept", 0, model=model, match="any").hits
        assert filtered and all(hit in hits for hit in filtered)
        for hit in hits:
            assert sum(part.value for part in hit.explanation.parts) == pytest.approx(hit.score)
        assert library.why(hits[0].path, query, model=model, match="any").message.startswith("1st")
        for part in (part for part in hits[0].explanation.parts if part.basis):
            assert math.prod(f[1] for f in telling.factors(part)) == pytest.approx(part.value)
            assert float(telling.formula(part).split()[-1]) == pytest.approx(part.value, abs=1e-3)


@pytest.mark.parametrize("model", ["standard", "bm25", "tfidf"])
def test_more_mentions_a_shorter_file_and_a_rarer_word_never_score_less(indexed, model):
    chance = random.Random(2)
    shapes = {(chance.randint(1, 30), chance.randint(31, 300)) for _ in range(40)}
    files = {f"{n}_{size}": "lease " * n + "pad " * (size - n) for n, size in shapes}
    library = indexed({**files, **OTHERS, "both": "lease deposit"})
    for _ in range(10):
        options = {"model": model, "k1": chance.uniform(0, 3), "b": chance.random()}
        score = scores(library, "lease", **options)
        for count, size in shapes:
            worse = [score[f"{n}_{s}"] for n, s in shapes if n <= count and s >= size]
            assert score[f"{count}_{size}"] >= max(worse) - 1e-12
        assert scores(library, "deposit", **options)["both"] > score["both"]
