"""Runs the window's own `main`, and watches it paint. `tests.benchmarks.window` starts it."""

import faulthandler
import json
import os
import sys
import time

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
KEY_SECONDS = 0.11
REST_SECONDS = 6
IDLE_SECONDS = 10
MOST_SECONDS = {"launch": 30, "idle": 300, "indexing": 300}


def after_paint(kind, action):
    """Calls `action` with the widget each time that one of this class has reached the screen."""
    from PySide6.QtCore import QTimer

    paint = kind.paintEvent

    def paintEvent(self, event):
        paint(self, event)
        QTimer.singleShot(0, action(self))

    kind.paintEvent = paintEvent


def watch(mode):
    """Each class is reached only once `main` has imported it, so the launch is the real one."""
    from deskfind.ui.window import MainWindow

    appear, fill, times = MainWindow.appear, MainWindow.open, {}

    def report_launch():
        print(json.dumps(times | {"rows": time.time()}), flush=True)
        os._exit(0)

    def launched(view):
        return report_launch if view.rows.answer else int

    def timed_appear(window):
        appear(window)
        times["field"] = time.time()

    def watched_open(window, library):
        from deskfind.ui.results.view import ResultView

        after_paint(
            ResultView, launched if mode == "launch" else Typist(mode == "indexing").painted
        )
        return fill(window, library)

    MainWindow.appear, MainWindow.open = timed_appear, watched_open


def family():
    import psutil

    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def cpu_seconds():
    return sum(sum(process.cpu_times()[:4]) for process in family())


def megabytes():
    """Of the window and the indexer together: PSS, or USS where the system has no PSS."""
    memories = [process.memory_full_info() for process in family()]
    return round(sum(getattr(memory, "pss", memory.uss) for memory in memories) / 2**20)


class Typist:
    """Types at a quick human pace. A key counts as painted once its text, or a later one, is."""

    def __init__(self, while_indexing):
        self.while_indexing = while_indexing
        self.window, self.figures = None, {}
        self.unpainted, self.delays, self.longest_stall = [], [], 0

    def painted(self, view):
        from PySide6.QtCore import Qt, QTimer

        if self.window is None:
            from deskfind.ui.workspace import Workspace

            self.window = view.window().findChild(Workspace)
            self.script, self.last_beat = self.play(), None
            self.timer = QTimer(view, interval=2, timerType=Qt.TimerType.PreciseTimer)
            self.timer.timeout.connect(self.beat)
            self.timer.start()
        if view.rows.answer is None or view.rows.answer.text != self.window.query.field.text():
            return int
        keys, self.unpainted = self.unpainted, []
        return lambda: self.delays.extend(time.perf_counter() - pressed for pressed in keys)

    def beat(self):
        now = time.perf_counter()
        if self.last_beat:
            self.longest_stall = max(self.longest_stall, now - self.last_beat)
            self.last_beat = now
        next(self.script, None)

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            yield

    def play(self):
        from PySide6.QtTest import QTest

        indexing, field = self.window.indexing, self.window.query.field
        yield from self.pause(2)
        while indexing.progress.phase != ("reading" if self.while_indexing else "idle"):
            yield
        if not self.while_indexing:
            yield from self.pause(REST_SECONDS)
            self.figures["idle_pss_mb"] = megabytes()
        self.last_beat = due = time.perf_counter()
        for query in QUERIES:
            if self.while_indexing and indexing.progress.phase == "idle":
                break
            field.selectAll()
            for character in query:
                # Timed from when the key was due, so a busy event loop counts against it.
                self.unpainted.append(due)
                QTest.keyClick(field, character)
                due += KEY_SECONDS
                yield from self.pause(due - time.perf_counter())
            due += 0.4
            yield from self.pause(due - time.perf_counter())
        while self.unpainted:
            yield
        self.timer.stop()
        self.finish()

    def finish(self):
        from PySide6.QtCore import QTimer

        delays = sorted(self.delays)
        figures = self.figures | {
            "keys": len(delays),
            "key_to_paint_median_ms": round(1000 * delays[len(delays) // 2], 1),
            "key_to_paint_p95_ms": round(1000 * delays[int(len(delays) * 0.95)], 1),
            "longest_stall_ms": round(1000 * self.longest_stall, 1),
        }

        def rest():
            before = cpu_seconds()
            QTimer.singleShot(IDLE_SECONDS * 1000, lambda: measure_rest(before))

        def measure_rest(before):
            figures["idle_cpu_percent"] = round(100 * (cpu_seconds() - before) / IDLE_SECONDS, 2)
            figures["pss_after_typing_mb"] = megabytes()
            leave()

        def leave():
            print(json.dumps(figures), flush=True)
            self.window.quit_asked.emit()

        if self.while_indexing:
            QTimer.singleShot(0, leave)
        else:
            QTimer.singleShot(REST_SECONDS * 1000, rest)


def main(mode):
    faulthandler.dump_traceback_later(MOST_SECONDS[mode], exit=True)
    from deskfind.ui import app

    start_qt = app._application

    def watched_start():
        application = start_qt()
        watch(mode)
        return application

    app._application = watched_start
    return app.main([])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
