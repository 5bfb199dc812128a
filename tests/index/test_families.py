"""Frequent words' forms are stored added up, which changes no answer and leaves no trace."""

import random

import pytest

from deskfind.index import families
from deskfind.index.writer import IndexWriter
from deskfind.text import stemming

WORDS = ["lease", "leases", "leased", "rent", "rents", "re_nt", "tenant", "mieten", "miete"]
QUERIES = ("lease", "rent tenant", "leased OR miete", "lease -rents", '"lease rent"', "title:rent")


@pytest.fixture
def large(indexed, monkeypatch):
    monkeypatch.setattr(families, "SMALLEST_SEGMENT", 1000)
    rng = random.Random(0)
    names = (f"{rng.choice(['note', 'rents', 'leases'])} {number}.txt" for number in range(1500))
    return indexed({name: " ".join(rng.choices(WORDS, k=8)) for name in names})


def files(library):
    return sorted(library.home.segments.glob("*.families"))


def answers(library):
    return [library.search(query, 50) for query in QUERIES]


def answers_without_families(library):
    writer = IndexWriter(library.home.segments)
    writer.change(extras={})
    writer.commit()
    assert not files(library)
    return answers(library)


def test_they_change_no_answer_after_edits(large, folder):
    for path in sorted(folder.iterdir())[::100]:
        path.write_text("rent rents leasing")
    large.update()
    (stored,) = filter(None, families.families_of(large.snapshot(), ["english"]))
    assert stored.get(stemming.family_of(b"leasing", ["english"]).key)
    assert answers(large) == answers_without_families(large)


@pytest.mark.parametrize("languages", [("english", "german"), ("german",), ()])
def test_other_languages_replace_them(large, languages):
    before = files(large)
    large.configure(languages=languages)
    at_once = answers(large)
    large.update()
    assert len(files(large)) == 1
    assert files(large) != before
    assert answers(large) == at_once == answers_without_families(large)


def test_they_go_with_their_segment(large, folder):
    assert files(large)
    large.forget(folder)
    assert not files(large)


def test_a_damaged_one_is_made_again(large):
    expected, (path,) = answers(large), files(large)
    large.close()
    path.write_bytes(path.read_bytes()[:-100])
    assert answers(large) == expected
    assert len(files(large)) == 1
    assert large.check() == []


def test_what_another_stemmer_grouped_is_not_used(large, monkeypatch):
    """This one takes `tenant` for a form of `rent`."""
    expected, plain = large.search("rent OR tenant").total, stemming.stems

    def newer(words, language):
        return [b"rent" if stem == b"tenant" else stem for stem in plain(words, language)]

    monkeypatch.setattr(stemming, "stems", newer)
    monkeypatch.setattr(stemming.Stemmer, "version", lambda: "next")
    large.close()
    assert large.search("tenant").total == large.search("rent").total == expected
