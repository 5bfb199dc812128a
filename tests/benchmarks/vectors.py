"""The speed and size of embedding, and hybrid queries over many synthetic vectors."""

import shutil
import time
from statistics import median

import numpy as np
import psutil

from deskfind import Library
from deskfind.index.manifest import Entry
from deskfind.index.writer import IndexWriter
from deskfind.meaning.embedder import load_embedder
from deskfind.meaning.vectors import Vectors, code_sections, role_prefix
from tests.benchmarks.measuring import fresh, show, timed, word_pairs

_WIDTH = 384
_PER_FILE = 100_000


def embedding(folder, home):
    """With the real model, on a copy of the index. Choose a small corpus."""
    with Library(
        shutil.copytree(home, fresh(home.with_name("embedding")), dirs_exist_ok=True)
    ) as library:
        library.enable_meaning()
        began = time.perf_counter()
        library.update()
        seconds, snapshot = time.perf_counter() - began, library.snapshot()
        count = len(Vectors(snapshot, library.settings.meaning_model).column("size"))
        size = sum(
            e.size for role, e in snapshot.manifest.extras.items() if role.startswith(role_prefix())
        )
    show(f"embedding {count:,} passages", count / seconds, "a second")
    show("stored", size / count, "bytes a passage")


def synthetic(folder, home):
    """One synthetic vector for each file, with a few that are close to each query."""
    copy = shutil.copytree(home, fresh(home.with_name("synthetic")), dirs_exist_ok=True)
    with Library(copy) as library:
        library.enable_meaning()
        model = library.settings.meaning_model
        queries = [" ".join(pair) for pair in word_pairs(library, 20)]
        aims = np.array([load_embedder(model).embed(query) for query in queries])
        exact = _add_vectors(library, aims)
        before = psutil.Process().memory_info().rss
        library.search("warm up")
        ours = median(timed(library.search, queries))
        memory = psutil.Process().memory_info().rss - before
        scan = median(timed(lambda aim: np.argpartition(-(exact @ aim), 10)[:10], aims))
        vectors = Vectors(library.snapshot(), model)
        agreement = [
            len({*np.argsort(-vectors.similarities(aim))[:10]} & {*np.argsort(-(exact @ aim))[:10]})
            for aim in aims
        ]
    shutil.rmtree(copy)
    show(
        f"hybrid query, {len(exact):,} synthetic passages",
        ours * 1e3,
        "ms",
        "NumPy scan",
        scan * 1e3,
    )
    show("memory for those queries", memory / 1e6, "MB", "float32 vectors", exact.nbytes / 1e6)
    show("of the exact top 10", 10 * np.mean(agreement), "%")


def _add_vectors(library, aims):
    writer, rng = IndexWriter(library.home.segments), np.random.default_rng(0)
    keys, sizes = (
        writer.snapshot.column(name)[writer.snapshot.live] for name in ("text_key", "text_size")
    )
    exact = np.empty((len(keys), _WIDTH), np.float32)
    for start in range(0, len(keys), _PER_FILE):
        rows, own = exact[start : start + _PER_FILE], slice(start, start + _PER_FILE)
        rows[:] = rng.standard_normal(rows.shape, np.float32) / _WIDTH**0.5
        rows += aims[rng.integers(len(aims), size=len(rows))] * rng.exponential(
            0.08, (len(rows), 1)
        )
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        scales = np.abs(rows).max(axis=1) / 127
        sections = {
            "text_key": [keys[own]],
            "passage_key": [keys[own]],
            "start": [np.zeros(len(rows), np.uint32)],
            "size": [sizes[own].astype(np.uint16)],
            "scale": [scales],
            **code_sections([np.rint(rows / scales[:, None]).astype(np.int8)]),
        }
        entry = Entry.write(library.home.segments, ".vectors", sections)
        writer.replace_extras([], {role_prefix(library.settings.meaning_model) + entry.name: entry})
    writer.commit()
    return exact
