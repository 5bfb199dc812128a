"""Timing, memory, and sampling queries from the text that was indexed."""

import random
import re
import shutil
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from deskfind.text.common_words import COMMON_WORDS

DESKFIND = [sys.executable, "-m", "deskfind"]
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Run(NamedTuple):
    seconds: float
    peak: int
    """The most memory that all of its processes held together (PSS), in bytes."""
    largest: int
    """The most that one of them held (RSS)."""


def run(command, **options):
    """Runs a command to its end, sampling its memory."""
    began, memory, ended = time.perf_counter(), [(0, 0)], threading.Event()
    with subprocess.Popen(command, **_QUIET, **options) as child:
        sampler = threading.Thread(target=_sample, args=(psutil.Process(child.pid), memory, ended))
        sampler.start()
        status, seconds = child.wait(), time.perf_counter() - began
    ended.set()
    sampler.join()
    assert status == 0, f"{command} ended with {status}"
    return Run(seconds, *map(max, zip(*memory, strict=True)))


def _sample(process, memory, ended):
    while not ended.wait(0.2):
        with suppress(psutil.Error):
            each = [p.memory_full_info() for p in (process, *process.children(recursive=True))]
            memory.append((sum(getattr(m, "pss", m.rss) for m in each), max(m.rss for m in each)))


def process_times(commands, rounds, **options):
    """The median seconds of each command, run in turn."""
    times = [[] for _ in commands]
    for _ in range(rounds):
        for command, own in zip(commands, times, strict=True):
            began = time.perf_counter()
            subprocess.run(command, check=True, **_QUIET, **options)
            own.append(time.perf_counter() - began)
    return [statistics.median(own) for own in times]


def timed(action, inputs):
    """The seconds that the action takes on each input."""
    times = []
    for item in inputs:
        began = time.perf_counter()
        action(item)
        times.append(time.perf_counter() - began)
    return times


def timed_in_turn(actions, inputs, turn=20):
    """`timed` for each action. They take turns, so that all meet the same load on the machine."""
    times = [[] for _ in actions]
    for start in range(0, len(inputs), turn):
        for action, own in zip(actions, times, strict=True):
            own += timed(action, inputs[start : start + turn])
    return times


def into_page_cache(*folders):
    """Reads every file, so that no program is timed waiting for the disk."""
    for path in filter(Path.is_file, (path for folder in folders for path in folder.rglob("*"))):
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass


def p95(values):
    return sorted(values)[int(0.95 * (len(values) - 1))]


def folder_size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def texts(library):
    """The extracted text of every document that has any."""
    snapshot = library.snapshot()
    docs = (snapshot.live & (snapshot.column("text_size") > 0)).nonzero()[0].tolist()
    return (segment.text(doc) for segment, doc in map(snapshot.locate, docs))


def word_pairs(library, count, seed=0):
    """Neighbouring words from random places, so common words come up as often as in text."""
    rng, snapshot, pairs = random.Random(seed), library.snapshot(), {}
    docs = sorted(
        zip(
            snapshot.paths(snapshot.live.nonzero()[0]),
            snapshot.live.nonzero()[0].tolist(),
            strict=True,
        )
    )
    for _ in range(50 * count):
        segment, doc = snapshot.locate(rng.choice(docs)[1])
        found = re.findall(rb"(?<!\S)([a-z]{3,}) ([a-z]{3,})(?!\S)", segment.text(doc, 0, 200_000))
        if found := [pair for pair in found if COMMON_WORDS.isdisjoint(pair)]:
            pairs[tuple(word.decode() for word in rng.choice(found))] = None
        if len(pairs) == count:
            break
    return list(pairs)


def mixed_queries(library, count, seed=0):
    """One word, two words, either of two, and a phrase, in equal shares and all different."""
    forms = ("{1}", "{0} {1}", "{0} OR {1}", '"{0} {1}"')
    pairs = word_pairs(library, count, seed)
    return list(dict.fromkeys(forms[n % 4].format(*pair) for n, pair in enumerate(pairs)))


def show(label, ours, unit, peer=None, theirs=None):
    """Prints one figure, and beside it the peer's and the ratio of the two."""
    line = f"  {label:44}{ours:10.4g} {unit:7}"
    if peer:
        ratios = f"ours/theirs {ours / theirs:.3f}, theirs/ours {theirs / ours:.2f}"
        line += f"{peer:>16} {theirs:10.4g}   {ratios}"
    print(line, flush=True)
