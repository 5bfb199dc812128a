"""The engine against a naive searcher, over random edits, merges and reopenings."""

import io
import os
import random
from datetime import datetime

import pytest

from deskfind import Library
from deskfind.extract.document import Document
from deskfind.extract.kinds import kind_of
from deskfind.index import builder, dictionary, families, list_merge
from deskfind.index.builder import build_segment
from deskfind.index.manifest import Entry
from deskfind.index.merge import merge_segments
from deskfind.index.record import Record, Source
from deskfind.index.writer import IndexWriter
from tests.search import naive
from tests.support import marked, write_files


def random_doc(rng):
    name = f"{rng.choice(['x', 'y', 'zebra'])}.{rng.randrange(12)}.{rng.choice(['txt', 'html'])}"
    words = rng.choices(naive.WORDS, k=rng.choice([0, 1, 5, 12, 40]))
    title = rng.choices(naive.WORDS, k=rng.randrange(3)) if name.endswith("html") else []
    date = datetime(rng.randint(2020, 2023), rng.randint(1, 12), 15).timestamp()
    return naive.Doc(rng.choice(naive.FOLDERS) + name, words, title, len(" ".join(words)), date)


def compare(library, folder, docs, rng, queries):
    def name(hit):
        return os.path.relpath(hit.path, folder).replace(os.sep, "/")

    for _ in range(queries):
        query = naive.random_query(rng)
        k1, b = rng.choice([(1.2, 0.75), (0, 0), (2.0, 1.0)])
        results = library.search(query.text, limit=0, model="bm25", k1=k1, b=b)
        assert not results.total or not results.hints, query.text
        assert sorted(map(name, results.hits)) == sorted(
            d.path for d in docs if query.matches(d)
        ), query.text
        assert results.total == len(results.hits)
        assert results.hits == sorted(results.hits, key=lambda hit: (-hit.score, hit.path))
        if query.scored is not None:
            scores = naive.bm25(docs, query.scored, k1, b)
            for hit in results.hits:
                assert hit.score == pytest.approx(scores[name(hit)]), query.text
                assert bool(marked(hit)) == bool(hit.score), query.text

        model = rng.choice(["standard", "tfidf", "cosine", "boolean"])
        everything = library.search(query.text, limit=0, model=model, snippets=False).hits
        assert sorted(map(name, everything)) == sorted(map(name, results.hits))
        assert (
            library.search(query.text, limit=3, model=model, snippets=False).hits == everything[:3]
        )
        for hit in (*everything, *results.hits):
            assert sum(part.value for part in hit.explanation.parts) == pytest.approx(hit.score)
        scores = {hit.path: hit.score for hit in everything}
        for hit in library.search(f"{query.text} size:>20", model=model, snippets=False).hits:
            assert hit.score == pytest.approx(scores[hit.path]), query.text


@pytest.mark.parametrize("seed", range(8))
def test_any_history_of_segments_gives_the_naive_answers(library, folder, monkeypatch, seed):
    """Tiny limits make small documents take the paths that large ones do."""
    rng = random.Random(seed)
    if seed % 2:
        monkeypatch.setattr(builder, "RUN_SIZE", 60)
        monkeypatch.setattr(list_merge, "_POSITIONS_PER_RANGE", 10)
        monkeypatch.setattr(dictionary, "BLOCK", 4)
        monkeypatch.setattr("deskfind.index.postings.BLOCK", 4)
        monkeypatch.setattr("deskfind.index.postings._FEW_WORDS", 1)
        monkeypatch.setattr("deskfind.search.matchers._MANY_SPANS", 0)
        monkeypatch.setattr("deskfind.search.scores._FIRST_ROUND", 0)
    monkeypatch.setattr(families, "FREQUENT", 2)
    library.home.create()
    place, docs = library.home.segments, {}

    def record(doc):
        source = Source(str(folder / doc.path), len(str(folder)) + 1, 1, doc.size, doc.date)
        fields = {"title": " ".join(doc.title)}
        return Record(
            source, Document(kind_of(doc.path), text=" ".join(doc.words).encode(), fields=fields)
        )

    for _ in range(8):
        writer = IndexWriter(place)
        new = {doc.path: doc for doc in (random_doc(rng) for _ in range(rng.randint(1, 14)))}
        writer.add(
            [Entry.write(place, "", build_segment(list(map(record, new.values())), ["english"]))]
        )
        docs |= new
        entries = writer.snapshot.manifest.segments
        chosen = sorted(rng.sample(range(len(entries)), rng.randint(0, min(3, len(entries)))))
        segments = [writer.snapshot.segments[index] for index in chosen]
        sources = [(s, entries[i].live(s.count)) for s, i in zip(segments, chosen, strict=True)]
        # Deletions land while the merge is running.
        gone = rng.sample(sorted(docs), min(len(docs) - 1, rng.randrange(5)))
        writer.delete(writer.snapshot.of_files(str(folder / docs.pop(path).path) for path in gone))
        if any(live.any() for _, live in sources):
            merged = Entry.write(place, "", merge_segments(sources, ["english"], io.BytesIO()))
            writer.swap([entries[index] for index in chosen], merged)
        segment = rng.choice(writer.snapshot.segments)
        sums = Entry.write(place, "", families.family_sections(segment, ["english"]))
        writer.replace_extras([], {families.family_role(segment.name, ["english"]): sums})
        writer.commit()
        with Library() as reopened:
            compare(rng.choice([library, reopened]), folder, list(docs.values()), rng, 15)
    assert library.check() == []


def test_real_files_through_edits_give_the_naive_answers(library, folder):
    rng, docs = random.Random(99), {}
    for _ in range(5):
        for path in rng.sample(sorted(docs), len(docs) // 4):
            (folder / docs.pop(path).path).unlink()
        for doc in (random_doc(rng) for _ in range(25)):
            text = " ".join(doc.words)
            if doc.path.endswith("html"):
                text = f"<title>{' '.join(doc.title)}</title><p>{text}"
            write_files(folder, {doc.path: text})
            os.utime(folder / doc.path, (doc.date, doc.date))
            docs[doc.path] = doc._replace(size=len(text))
        library.update()
        compare(library, folder, list(docs.values()), rng, 30)


@pytest.mark.parametrize("seed", range(3))
def test_with_any_words_the_rest_stays_strict(indexed, folder, seed):
    rng = random.Random(seed)
    docs = [naive.Doc(f"{n}.txt", rng.choices(naive.WORDS, k=6), [], 0, 0) for n in range(40)]
    library = indexed({doc.path: " ".join(doc.words) for doc in docs})
    for _ in range(30):
        words = rng.sample(naive.WORDS, 3)
        a, b, c = (naive.anywhere(naive.plain_leaf(word)) for word in words)
        for form, matches in (
            ("{} {} {}", lambda d: a(d) or b(d) or c(d)),  # noqa: B023
            ("{} {} -{}", lambda d: (a(d) or b(d)) and not c(d)),  # noqa: B023
            ('{} {} "{}"', lambda d: (a(d) or b(d)) and words[2] in d.words),  # noqa: B023
            ("{} {} +{}", c),
        ):
            hits = library.search(form.format(*words), limit=0, match="any").hits
            assert {hit.name for hit in hits} == {doc.path for doc in docs if matches(doc)}
