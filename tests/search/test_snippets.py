"""Snippets and previews mark exactly what matched, wherever in a file it is."""

import random

from deskfind.search.browsing import Browser
from tests.support import found, marked


def padding(count):
    return " ".join(["lorem"] * count)


def test_the_passage_that_covers_most_of_the_query_is_chosen(indexed):
    text = f"apple apple apple {padding(300)} an apple\n\n  and a pear {padding(300)} plum"
    (hit,) = indexed({"a.txt": text}).search("apple pear plum").hits

    assert [[s.text[a:b] for a, b in s.marks] for s in hit.snippets] == [
        ["apple", "pear"],
        ["plum"],
    ]
    assert "an apple and a pear" in hit.snippets[0].text
    assert [snippet.words for snippet in hit.snippets] == [(0, 1), (2,)]


def test_only_what_the_engine_matched_is_marked(indexed):
    library = indexed({"a.txt": "red wine, red car and a wine cellar. Cars run."})

    for query, marks in {
        '"red car"': ["red car"],
        "car": ["car", "Cars"],
        "wine w/0 cellar": ["wine", "cellar"],
        "cellar (run OR -wine)": ["cellar", "run"],
        "name:a.txt": [],
    }.items():
        assert marked(library.search(query).hits[0]) == marks, query


def test_far_positions_and_large_counts_are_exact(indexed):
    """Gaps over 65,535 and counts over 255 do not fit the narrow arrays."""
    library = indexed(
        {"a.txt": f"far {padding(70_000)} far away {padding(70_000)} end", "b.txt": "far"}
    )

    assert found(library, '"lorem far away"') == ["a.txt"]
    assert marked(library.search('"lorem end"').hits[0]) == ["lorem end"]
    (part,) = library.search("lorem", model="bm25").hits[0].explanation.parts
    assert (part.count, part.words) == (140_000, 140_004)


def test_a_preview_has_every_match_once_and_the_whole_text(indexed):
    rng = random.Random(1)
    text = "".join(
        rng.choices(
            ["naïve ", "😀", "目录", "line\n", "x_y ", "needle "], [9, 9, 9, 5, 9, 1], k=40_000
        )
    )
    ranking = indexed({"a.txt": text}).rank("needle")
    preview = Browser(ranking).preview(ranking.hits()[0].key)
    sections = [preview.section(index) for index in range(preview.section_count)]

    assert len(sections) > 3
    assert "".join(section.text for section in sections) == text
    marks = [(index, mark) for index, section in enumerate(sections) for mark in section.marks]
    assert [mark.number for _, mark in marks] == list(range(text.count("needle")))
    assert {sections[index].text[mark.start : mark.end] for index, mark in marks} == {"needle"}
    assert all(preview.section_of(mark.number) == index for index, mark in marks[::7])


def test_whole_passages_need_no_model(indexed):
    paragraph = "The lease runs for five years. The tenant pays the deposit in advance."
    library = indexed({"a.txt": f"{padding(500)}.\n\n{paragraph}\n\n{padding(500)}"})

    (passage,) = library.passages("deposit")
    assert paragraph in passage.text
    assert len(passage.text) < 1300


def test_snippets_of_one_file_never_show_a_word_twice(indexed):
    rng, words = random.Random(2), ["apple", "pear", "plum", "fig"]
    texts = {
        f"{n}.txt": [rng.choice(words) if rng.random() < 0.06 else f"w{at}" for at in range(90)]
        for n in range(150)
    }
    library = indexed({name: " ".join(text) for name, text in texts.items()})

    for hit in library.search(" OR ".join(words), limit=0).hits:
        shown = [word for snippet in hit.snippets for word in snippet.text.split()]
        assert sorted(marked(hit)) == sorted(word for word in shown if word in words)
        assert len(set(marked(hit))) >= min(3, len(set(words) & set(texts[hit.name])))
        fillers = [word for word in shown if word not in words]
        assert len(fillers) == len(set(fillers))
