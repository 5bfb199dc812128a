"""Runs benchmarks. For example: python -m tests.benchmarks --corpus source --parts recoll."""

import argparse
from pathlib import Path

import platformdirs

from tests.benchmarks import against_engines, against_recoll, everyday, formats, vectors
from tests.benchmarks.corpora import NAMES, corpus
from tests.benchmarks.measuring import folder_size, into_page_cache, show


def index(folder, home):
    """A first index with no peer."""
    result = against_recoll.first_index(folder, home)
    show("first index", result.seconds, "s")
    show("peak memory of all processes", result.peak / 1e6, "MB")
    show("index size", folder_size(home / "index") / 1e6, "MB")


PARTS = {
    "recoll": against_recoll.compare,
    "index": index,
    "inversion": against_engines.inversion,
    "tantivy": against_engines.bare_queries,
    "operators": everyday.operators,
    "processes": everyday.processes,
    "window": everyday.window,
    "upkeep": everyday.upkeep,
    "formats": formats.formats,
    "embedding": vectors.embedding,
    "vectors": vectors.synthetic,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpus_help = f"a folder, or one of: {', '.join(NAMES)}"
    parser.add_argument("--corpus", nargs="*", default=["docs", "pdfs"], help=corpus_help)
    parser.add_argument(
        "--parts", nargs="+", choices=PARTS, default=["recoll", "operators", "processes"]
    )
    parser.add_argument(
        "--large-files", action="store_true", help="also index three very large files"
    )
    default = platformdirs.user_cache_path("deskfind-benchmarks")
    parser.add_argument(
        "--work", type=Path, default=default, help="where corpora and indexes are kept"
    )
    options = parser.parse_args()
    work = options.work.resolve()
    for name in options.corpus:
        folder = corpus(name, work)
        home = work / "homes" / folder.name
        print(folder.name, flush=True)
        if not home.exists() and options.parts[0] not in ("recoll", "index"):
            index(folder, home)
        for part in options.parts:
            into_page_cache(home)
            PARTS[part](folder, home)
    if options.large_files:
        formats.large_files(work)


if __name__ == "__main__":
    main()
