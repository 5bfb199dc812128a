"""Uses the window at a quick human pace, and times each key or click until it is answered."""

import json
import time
from collections import defaultdict
from functools import partial
from itertools import cycle
from statistics import median

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from deskfind.ui.workspace import Workspace
from tests.benchmarks.measuring import p95

QUERIES = (
    "memory barrier",
    "page table lock",
    '"interrupt handler" timer',
    "mutex OR spinlock -test",
    "the configuration of",
    "name:sched priority",
    "network packet filter",
    "usb device driver",
)
SORTS = ("date", "name", "size", "relevance")
KEY_SECONDS = 0.11
LOOK_SECONDS = 0.4
REST_SECONDS = 6
IDLE_SECONDS = 10


def family():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def cpu_seconds():
    return sum(sum(process.cpu_times()[:4]) for process in family())


def megabytes():
    """Of the window and the indexer together: PSS, or USS where the system has no PSS."""
    memories = [process.memory_full_info() for process in family()]
    return round(sum(getattr(memory, "pss", memory.uss) for memory in memories) / 2**20)


def kinds_of_key(text):
    last = text.rpartition(" ")[2]
    is_prefix = len(last) == 2 and last.isalpha() and last.islower()
    return ["key", *["two_letters"] * is_prefix, *["name"] * text.startswith("name:")]


class Typist:
    """An action counts as painted once its answer, or a later one's, is.

    The mode is `idle`, `segments` to leave out the rests, or `indexing` to go on until that ends.
    """

    def __init__(self, mode):
        self.mode, self.window, self.figures = mode, None, {}
        self.unpainted, self.uncounted, self.delays = [], None, defaultdict(list)
        self.due, self.last_beat, self.longest_stall = 0, None, 0

    def rows_painted(self, view):
        if self.window is None:
            self.begin(view.window().findChild(Workspace))
        if view.rows.answer is None or self.window.search.is_pending:
            return int
        actions, self.unpainted = self.unpainted, []
        return partial(self.record, actions)

    def list_painted(self, view):
        """The filter counts of a key that is followed at once by another are never shown."""
        if self.window is None or view is not self.window.filters.list:
            return int
        if not self.uncounted or self.uncounted[1] is view.blocks or self.unpainted:
            return int
        due, self.uncounted = self.uncounted[0], None
        return partial(self.record, [("filter_counts", due)])

    def record(self, actions):
        for kind, due in actions:
            self.delays[kind].append(time.perf_counter() - due)

    def begin(self, window):
        self.window, self.script = window, self.play()
        self.timer = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.beat)
        self.timer.start()

    def beat(self):
        now = time.perf_counter()
        if self.last_beat:
            self.longest_stall = max(self.longest_stall, now - self.last_beat)
            self.last_beat = now
        next(self.script, None)

    def pause(self, seconds):
        self.due += seconds
        while time.perf_counter() < self.due:
            yield

    def act(self, kinds, action, seconds):
        # Timed from when it was due, so a busy event loop counts against it.
        self.unpainted += [(kind, self.due) for kind in kinds]
        self.uncounted = self.due, self.window.filters.list.blocks
        action()
        yield from self.pause(seconds)

    def ask(self, query):
        field, search = self.window.query.field, self.window.search
        field.selectAll()
        for length, character in enumerate(query, 1):
            press = partial(QTest.keyClick, field, character)
            yield from self.act(kinds_of_key(query[:length]), press, KEY_SECONDS)
        yield from self.pause(LOOK_SECONDS)
        if query in QUERIES[::4]:
            yield from self.browse(search)
            yield from self.act(["key"], field.clear, LOOK_SECONDS)
            yield from self.browse(search)

    def browse(self, search):
        for sort in SORTS:
            yield from self.act(["sort"], partial(search.change, sort=sort), LOOK_SECONDS)
        for _ in range(2):
            click = partial(search.toggle_filter, "size", "<10kb")
            yield from self.act(["filter"], click, LOOK_SECONDS)

    def play(self):
        indexing, is_indexing = self.window.indexing, self.mode == "indexing"
        self.due = time.perf_counter()
        yield from self.pause(2)
        while indexing.progress.phase != ("reading" if is_indexing else "idle"):
            yield
        self.due = time.perf_counter()
        if self.mode == "idle":
            yield from self.pause(REST_SECONDS)
            self.figures["idle_pss_mb"] = megabytes()
        self.last_beat = self.due = time.perf_counter()
        for query in cycle(QUERIES) if is_indexing else QUERIES:
            if is_indexing and indexing.progress.phase == "idle":
                break
            yield from self.ask(query)
        while self.unpainted:
            yield
        self.timer.stop()
        self.finish()

    def finish(self):
        figures = self.figures | {"longest_stall_ms": round(1000 * self.longest_stall, 1)}
        for kind, delays in self.delays.items():
            middle, high = (round(1000 * figure(delays)) for figure in (median, p95))
            figures[kind] = f"median {middle} ms, 95th percentile {high} ms, of {len(delays)}"

        def rest():
            QTimer.singleShot(IDLE_SECONDS * 1000, partial(measure_rest, cpu_seconds()))

        def measure_rest(before):
            figures["idle_cpu_percent"] = round(100 * (cpu_seconds() - before) / IDLE_SECONDS, 2)
            figures["pss_after_typing_mb"] = megabytes()
            leave()

        def leave():
            print(json.dumps(figures), flush=True)
            self.window.quit_asked.emit()

        if self.mode == "idle":
            QTimer.singleShot(REST_SECONDS * 1000, rest)
        else:
            QTimer.singleShot(0, leave)
