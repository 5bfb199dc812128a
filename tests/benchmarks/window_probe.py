"""Runs the window's own `main`, and watches it paint. `tests.benchmarks.window` starts it."""

import faulthandler
import json
import os
import sys
import time

MOST_SECONDS = {"launch": 30, "idle": 300, "segments": 300, "indexing": 1200}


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

        if mode == "launch":
            after_paint(ResultView, launched)
        else:
            from deskfind.ui.look.blocks import BlockList
            from tests.benchmarks.typist import Typist

            typist = Typist(mode)
            after_paint(ResultView, typist.rows_painted)
            after_paint(BlockList, typist.list_painted)
        return fill(window, library)

    MainWindow.appear, MainWindow.open = timed_appear, watched_open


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
