"""Times the real window on an existing index: launch, key to paint, stalls, and idle cost.

    python -m tests.benchmarks.window --home HOME [--while-indexing FOLDER]

Prints one JSON object. Launch is timed to the painted search field, from when typed keys are
kept, and to the first painted rows. Keys are typed into the index as it is, and again with many
small segments added. Then FOLDER is indexed into a new home, with keys typed from start to end.
Without a screen, Qt's offscreen platform is used.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import Mock

import numpy as np

from deskfind import Library
from deskfind.index.writer import IndexWriter
from deskfind.indexer.handover import writer_lock
from deskfind.indexer.jobs import Context, ReadJob
from deskfind.indexer.reconcile import files_of
from deskfind.indexer.scope import Scope
from tests.benchmarks.measuring import into_page_cache

LAUNCHES = 7
SEGMENTS = 40
BARE_WINDOW = """
import os, time, numpy
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

class Bare(QLineEdit):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, lambda: (print(time.time(), flush=True), os._exit(0)))

app = QApplication([])
window = Bare()
window.resize(1220, 780)
window.show()
app.exec()
"""


def run(environment, *arguments):
    """Runs Python, and returns when it was started and what it printed."""
    started = time.time()
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, stdout=subprocess.PIPE, check=True
    )
    return started, json.loads(done.stdout)


def probe(environment, mode):
    return run(environment, "-m", "tests.benchmarks.window_probe", mode)


def launch_times(environment):
    """The two programs take turns. The first turn only fills the caches."""
    bare, field, rows = [], [], []
    for _ in range(LAUNCHES + 1):
        started, painted = run(environment, "-c", BARE_WINDOW)
        bare.append(painted - started)
        started, painted = probe(environment, "launch")
        field.append(painted["field"] - started)
        rows.append(painted["rows"] - started)
    bare, field, rows = (1000 * statistics.median(times[1:]) for times in (bare, field, rows))
    return {
        "bare_window_ms": round(bare),
        "launch_to_field_ms": round(field),
        "launch_to_field_ratio": round(field / bare, 2),
        "launch_to_rows_ms": round(rows),
        "launch_to_rows_ratio": round(rows / bare, 2),
    }


def typing_with_small_segments(environment, home):
    """Some files are read again, a few at a time. Holding the lock keeps them from being merged."""
    with Library(home) as library:
        with writer_lock(library.home):
            writer, settings = IndexWriter(library.home.segments), library.settings
            snapshot, scope = writer.snapshot, Scope(settings, library.home.own_paths())
            chosen = np.arange(snapshot.count) % max(snapshot.count // (50 * SEGMENTS), 1) == 0
            files = files_of(snapshot, scope, chosen)
            for first in range(SEGMENTS):
                context = Context(library.home, settings, writer.snapshot.manifest)
                writer.add(ReadJob(files[first::SEGMENTS]).run(context, Mock()).entries)
            writer.commit()
            figures = probe(environment, "segments")[1]
        library.update()
    return figures


def typing_while_indexing(environment, home, folder):
    with tempfile.TemporaryDirectory(dir=os.path.dirname(home)) as new, Library(new) as library:
        library.add_folder(folder)
        return probe(environment | {"DESKFIND_HOME": new}, "indexing")[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--home", required=True)
    parser.add_argument("--while-indexing", metavar="FOLDER")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as bytecode:
        environment = os.environ | {"DESKFIND_HOME": arguments.home, "OPENBLAS_NUM_THREADS": "1"}
        # An installed package has its bytecode, whatever this shell says about writing it.
        if environment.pop("PYTHONDONTWRITEBYTECODE", None):
            environment["PYTHONPYCACHEPREFIX"] = bytecode
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(environment):
            environment.setdefault("QT_QPA_PLATFORM", "offscreen")
        into_page_cache(Path(arguments.home))
        figures = launch_times(environment) | probe(environment, "idle")[1]
        figures["with_small_segments"] = typing_with_small_segments(environment, arguments.home)
        if arguments.while_indexing:
            folder = arguments.while_indexing
            figures["while_indexing"] = typing_while_indexing(environment, arguments.home, folder)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
