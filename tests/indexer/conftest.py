"""Fixtures for watchers, other processes, mounts, and seeing what the workers read."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from deskfind.indexer import following, scheduler
from tests.indexer.rig import DESKFIND, kill, wait_for_idle

_HOOKS = str(Path(__file__).with_name("hooks"))


class Spy:
    """The names of the files that workers have opened, or parsed, since it was last asked."""

    def __init__(self, folder):
        self.folder = folder

    def take(self, kind):
        names = self.peek(kind)
        for log in ("opened", "parsed"):
            (self.folder / log).unlink(missing_ok=True)
        return names

    def peek(self, kind):
        log = self.folder / kind
        return sorted(os.fsdecode(log.read_bytes()).split("\0")[:-1]) if log.exists() else []


@pytest.fixture
def spy(tmp_path, monkeypatch):
    """Also makes files named crash*, hang*, freeze*, swell* and ocr-crash* do that to a reader."""
    (tmp_path / "spy").mkdir()
    monkeypatch.setenv("SPY_FOLDER", str(tmp_path / "spy"))
    monkeypatch.setenv("PYTHONPATH", _HOOKS, prepend=os.pathsep)
    monkeypatch.syspath_prepend(_HOOKS)
    return Spy(tmp_path / "spy")


@pytest.fixture
def watch(library, monkeypatch):
    """Starts a watcher in a thread, with short intervals, and waits until it has caught up."""
    monkeypatch.setattr(following, "SURVEY_SECONDS", 0.2)
    monkeypatch.setattr(following, "POLL_SECONDS", 0.2)
    monkeypatch.setattr(scheduler, "LINK_INTERVAL", 0.2)
    stop, runs = threading.Event(), []
    with ThreadPoolExecutor(1) as thread:

        def start():
            runs.append(thread.submit(library.watch, stop))
            wait_for_idle(library)

        yield start
        stop.set()
    for run in runs:
        run.result()
    assert not library.home.log.exists() or library.home.log.read_text() == ""


@pytest.fixture
def launch(library):
    """Starts the real program, and kills it after the test."""
    children = []

    def start(*arguments, command=DESKFIND):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        children.append(subprocess.Popen([*command, *map(str, arguments)], **quiet))
        return children[-1]

    yield start
    for child in children:
        if child.poll() is None:
            kill(child)


class Mounts:
    """Real mounts, below a test's own folder."""

    def __init__(self):
        self.points = []

    def mount(self, point, *how):
        point.mkdir(parents=True, exist_ok=True)
        command = ["mount", *map(str, how), point]
        if sys.platform != "linux" or subprocess.run(command, capture_output=True).returncode:
            pytest.skip("mounting is not allowed here")
        self.points.append(point)

    def unmount(self, point):
        subprocess.run(["umount", "--lazy", point], check=True)
        self.points.remove(point)


@pytest.fixture
def mounts():
    """Ask for it before `watch`, so that it is undone after."""
    made = Mounts()
    yield made
    for point in made.points[::-1]:
        made.unmount(point)
