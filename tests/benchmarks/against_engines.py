"""Inverting and bare BM25 queries, beside Tantivy and SQLite's FTS5."""

import sqlite3
import tempfile
import time
from pathlib import Path
from statistics import median

import tantivy

from deskfind import Library
from deskfind.index.builder import RUN_SIZE
from deskfind.index.inversion import Field, Stream, invert
from deskfind.index.postings import posting_sections
from deskfind.index.sections import write_sections
from tests.benchmarks.measuring import (
    into_page_cache,
    mixed_queries,
    p95,
    show,
    texts,
    timed_in_turn,
)


def _tantivy_index(bodies, place, threads):
    """Positions and English stems; the text is not stored."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("body", tokenizer_name="en_stem", index_option="position")
    schema.add_text_field("path", stored=True, tokenizer_name="raw")
    index = tantivy.Index(schema.build(), place)
    writer = index.writer(1 << 30, threads)
    for number, body in enumerate(bodies):
        writer.add_document(tantivy.Document(body=body, path=str(number)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def _ours(bodies, place):
    batches, size = [[]], 0
    for body in bodies:
        if size >= RUN_SIZE:
            batches, size = [*batches, []], 0
        batches[-1].append(Stream(len(batches[-1]), Field.BODY, body))
        size += len(body)
    for streams in batches:
        sections = posting_sections([invert(streams, ["english"]).lists], ["english"], len(streams))
        with tempfile.TemporaryFile(dir=place) as file:
            write_sections(file, sections)


def _fts5(bodies, place):
    database = sqlite3.connect(f"{place}/fts5")
    database.execute(
        "CREATE VIRTUAL TABLE t USING fts5(body, content='', tokenize='porter unicode61')"
    )
    database.executemany("INSERT INTO t VALUES (?)", ((body,) for body in bodies))
    database.commit()
    database.close()


def inversion(folder, home):
    """From extracted text to posting lists on disk, in MB per CPU second."""
    with Library(home) as library:
        encoded = list(texts(library))
    decoded, rates = [body.decode() for body in encoded], []
    for engine, bodies in (
        (_ours, encoded),
        (lambda *a: _tantivy_index(*a, 1), decoded),
        (_fts5, decoded),
    ):
        with tempfile.TemporaryDirectory(dir=home) as place:
            began = time.process_time()
            engine(bodies, place)
            rates.append(sum(map(len, encoded)) / 1e6 / (time.process_time() - began))
    show("inverting", rates[0], "MB/s", "Tantivy", rates[1])
    show("inverting", rates[0], "MB/s", "FTS5", rates[2])


def bare_queries(folder, home):
    """The paths of the top 20 by BM25, and the exact count."""
    with Library(home) as library, tempfile.TemporaryDirectory(dir=home) as place:
        index = _tantivy_index((body.decode() for body in texts(library)), place, 2)
        searcher = index.searcher()

        def ask_tantivy(text):
            query = index.parse_query(text, ["body"], conjunction_by_default=True)
            return [
                searcher.doc(at)["path"] for _, at in searcher.search(query, 20, count=True).hits
            ]

        def ask_ours(text):
            return library.search(text, model="bm25", snippets=False)

        warm_up, queries = mixed_queries(library, 200, seed=1), mixed_queries(library, 400)
        into_page_cache(home, Path(place))
        timed_in_turn([ask_ours, ask_tantivy], warm_up)
        ours, theirs = timed_in_turn([ask_ours, ask_tantivy], queries)
    for label, figure in (("median", median), ("95th percentile", p95)):
        show(
            f"top 20 and count, {label}", figure(ours) * 1e3, "ms", "Tantivy", figure(theirs) * 1e3
        )
