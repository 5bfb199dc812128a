"""Kills the indexer again and again amid random file operations, while readers search.

Run: python -m tests.benchmarks.soak [--kills 200] [--operations 20000] [--seed 1]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from deskfind import Library
from deskfind.search.options import Options
from tests.indexer.churn import QUERY, Churn
from tests.indexer.rig import DESKFIND, contents, fresh_index, is_running, kill
from tests.support import wait_until

WITNESSES = 300
"""Files that are saved often but never removed, so every search must find each of them once."""
READERS = 2
KILLS_PER_COMPARISON = 10
FAULTS = ("lost", "stale", "doubled", "failed_checks", "workers_left", "indexer_errors")


def read(home, stop):
    """Searches until stopped. A hit is stale if it is older than one that was seen before."""
    counts, newest = Counter(), {}
    with Library(home) as library:
        while not stop.wait(0.05):
            # Unlike `search`, `rank` does not mend damage, so any would end the run.
            hits = library.rank("common", Options()).results(None, snippets=False).hits
            sizes = {hit.path: hit.size for hit in hits if hit.name.startswith("witness")}
            counts["searches"] += 1
            counts["doubled"] += len(hits) - len({hit.key for hit in hits})
            counts["lost"] += WITNESSES - len(sizes)
            counts["stale"] += sum(size < newest.get(path, 0) for path, size in sizes.items())
            newest |= sizes
    return counts


class Soak:
    """One run, in a folder of its own."""

    def __init__(self, root, seed):
        for name in ("churn", "witnesses", "outside"):
            (root / name).mkdir()
        self.root, self.random, self.counts = root, random.Random(seed), Counter()
        self.churn = Churn(root / "churn", root / "outside", seed)
        self.library = Library(root / "home")
        self.words = [2000] * WITNESSES
        self.save_witnesses(WITNESSES)
        for name in ("churn", "witnesses"):
            self.library.add_folder(root / name)
        self.library.update()
        self.indexer = self.launch()

    def launch(self):
        environment = os.environ | {"DESKFIND_HOME": str(self.root / "home")}
        return subprocess.Popen([*DESKFIND, "watch"], env=environment, stderr=subprocess.DEVNULL)

    def save_witnesses(self, count):
        """Each save makes the file longer, so a hit's size tells its version."""
        for number in self.random.sample(range(WITNESSES), count):
            self.words[number] += 1
            draft = self.root / "draft"
            draft.write_text("common " + self.random.randbytes(2 * self.words[number]).hex(" ", 2))
            draft.replace(self.root / "witnesses" / f"witness{number}.txt")

    def operate(self, operations):
        """Spreads the operations over up to a second and a half."""
        pause = self.random.uniform(0.1, 1.5) / max(operations, 1)
        burst, accident = (self.random.randrange(2 * operations + 1) for _ in range(2))
        for number in range(operations):
            self.churn.step()
            self.counts["operations"] += 1
            self.save_witnesses(WITNESSES // 2 if number == burst else int(number % 10 == 0))
            if number == accident:
                self.kill_worker()
            time.sleep(pause)

    def kill_worker(self):
        with suppress(psutil.Error, IndexError):
            self.random.choice(psutil.Process(self.indexer.pid).children()).kill()
            self.counts["worker_kills"] += 1

    def kill_indexer(self):
        has_failed = self.indexer.poll() is not None or self.library.home.log.exists()
        self.counts["indexer_errors"] += bool(has_failed or self.library.progress().paused)
        self.counts["kills_while_busy"] += self.library.progress().phase != "idle"
        workers = kill(self.indexer)
        self.counts["kills"] += 1
        with suppress(AssertionError):
            wait_until(lambda: not any(map(is_running, workers)), 5)
        self.counts["workers_left"] += sum(map(is_running, workers))
        self.counts["failed_checks"] += bool(self.library.check())
        self.indexer = self.launch()

    def compare(self):
        """The watcher must get to a fresh index's contents by itself."""
        expected, _ = fresh_index(self.library, QUERY)
        with suppress(AssertionError):
            wait_until(lambda: contents(self.library) == expected, 60)
        actual = contents(self.library)
        addresses = {row[:2] for row in actual}
        self.counts["lost"] += len({row[:2] for row in expected} - addresses)
        self.counts["stale"] += len(set(actual) - set(expected))
        self.counts["doubled"] += len(actual) - len(addresses)
        self.counts["comparisons"] += 1

    def run(self, kills, operations):
        stop = threading.Event()
        with ThreadPoolExecutor(READERS) as threads:
            readers = [threads.submit(read, self.root / "home", stop) for _ in range(READERS)]
            try:
                for number in range(1, kills + 1):
                    self.operate(operations * number // kills - self.counts["operations"])
                    if number % (2 * KILLS_PER_COMPARISON) == KILLS_PER_COMPARISON:
                        self.compare()  # What events alone brought.
                    self.kill_indexer()
                    if number % (2 * KILLS_PER_COMPARISON) == 0 or number == kills:
                        self.compare()  # What catching up brought.
            finally:
                stop.set()
                kill(self.indexer)
                self.library.close()
        for reader in readers:
            self.counts.update(reader.result())
        return self.counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("kills", 200), ("operations", 20_000), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    chosen, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as root:
        counts = Soak(Path(root).resolve(), chosen.seed).run(chosen.kills, chosen.operations)
    faults = {name: counts.pop(name, 0) for name in FAULTS}
    print(json.dumps({**counts, **faults, "seconds": round(time.monotonic() - began)}, indent=2))
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
