"""Measures what it costs to keep an existing index current, and prints one JSON object.

Run: python -m tests.benchmarks.upkeep --home HOME --folder FOLDER
"""

import argparse
import json
import os
import statistics
import sys
import time
from pathlib import Path

import psutil

from deskfind import Library
from tests.support import wait_until

_PATIENCE = 3600
_MB = 1e6


def wait_for_rest(library, indexer):
    """Until the indexer has nothing to do, and its workers have left."""
    wait_until(lambda: library.progress().phase == "idle" and not indexer.children(), _PATIENCE)


def is_found(library, word):
    return library.search(word, limit=1, snippets=False, model="standard").total > 0


def save_to_found(library, path):
    """Seconds from saving a file, by temporary file and rename, to finding its new word."""
    word, draft = f"upkeep{time.time_ns()}", path.with_name(f".{path.name}")
    began = time.perf_counter()
    draft.write_text(f"A note that holds {word}.\n")
    draft.replace(path)
    wait_until(lambda: is_found(library, word), _PATIENCE)
    return time.perf_counter() - began


def summary(seconds):
    return {"median": round(statistics.median(seconds), 3), "worst": round(max(seconds), 3)}


def saves(library, indexer, folder, count):
    """Each cold save has to start a worker, which the warm save after it finds running."""
    path, cold, warm = folder / f"upkeep-{os.getpid()}.txt", [], []
    try:
        for _ in range(count):
            wait_for_rest(library, indexer)
            cold.append(save_to_found(library, path))
            wait_until(lambda: library.progress().phase == "idle", _PATIENCE)
            warm.append(save_to_found(library, path))
    finally:
        path.unlink(missing_ok=True)
    library.update()
    return {"cold": summary(cold), "warm": summary(warm)}


def idle(library, indexer, seconds):
    """The indexer's use of processor, disk and memory while no file changes."""

    def used():
        # macOS keeps no count of the bytes written.
        counters = indexer.io_counters() if hasattr(indexer, "io_counters") else None
        written = counters and getattr(counters, "write_chars", counters.write_bytes)
        return sum(indexer.cpu_times()[:4]), written

    wait_for_rest(library, indexer)
    before = used()
    time.sleep(seconds)
    after, memory = used(), indexer.memory_full_info()
    return {
        "idle_seconds": seconds,
        "idle_cpu_percent": round(100 * (after[0] - before[0]) / seconds, 3),
        "idle_bytes_written": None if after[1] is None else after[1] - before[1],
        "indexer_pss_mb": round(getattr(memory, "pss", memory.uss) / _MB, 1),
    }


def measure(home, folder, count=5, seconds=30):
    """Starts the background indexer as the window does. No other may be running."""
    with Library(home) as library:
        if library.progress().writer:
            sys.exit("Another indexer is running on this home.")
        if library.why(folder).state != "folder":
            sys.exit(f"{folder} is not indexed in this home.")
        began = time.perf_counter()
        library.watch_in_background()
        indexer = psutil.Process(wait_until(lambda: library.progress().writer, _PATIENCE))
        wait_until(lambda: library.progress().phase == "idle", _PATIENCE)
        return {
            "catch_up_seconds": round(time.perf_counter() - began, 2),
            "files": library.status(0).files,
            "save_to_found_seconds": saves(library, indexer, Path(folder), count),
            **idle(library, indexer, seconds),
            "notice": library.progress().notice,
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--home", required=True, help="holds the index")
    parser.add_argument("--folder", required=True, help="an indexed folder to save a file in")
    parser.add_argument("--saves", type=int, default=5, help="of each kind, cold and warm")
    parser.add_argument("--idle", type=float, default=30, help="seconds")
    chosen = parser.parse_args()
    print(json.dumps(measure(chosen.home, chosen.folder, chosen.saves, chosen.idle)))


if __name__ == "__main__":
    main()
