"""What happens to changes that arrive while a scan is under way."""

from contextlib import closing

import pytest

from deskfind.indexer import reconcile
from deskfind.indexer.scheduler import Scheduler
from tests.support import found, wait_until


@pytest.fixture
def scanning(indexed, monkeypatch):
    """A scheduler that has taken the first step of a scan with a step for each folder."""
    library = indexed({"top.txt": "old", **{f"{n}/a.txt": "filler" for n in range(20)}})
    monkeypatch.setattr(reconcile, "_FILES_PER_STEP", 1)
    scheduler = Scheduler(library.home, library.settings, lambda: None, verify=False)
    with closing(scheduler.pool):
        yield scheduler


def finish_jobs(scheduler):
    wait_until(lambda: scheduler.step(paused=True, hurry=False) or not scheduler.pool.jobs)


def finish(scheduler):
    wait_until(lambda: scheduler.step(paused=False, hurry=True) or scheduler.is_idle)


def start_scan(scheduler):
    scheduler.update()
    scheduler.step(paused=False, hurry=False)


def test_a_save_is_found_before_the_scan_ends(scanning, library, folder):
    start_scan(scanning)
    (folder / "top.txt").write_text("new")
    scanning.intake.rescan([str(folder / "top.txt")])
    scanning.step(paused=False, hurry=False)
    finish_jobs(scanning)
    assert scanning.intake.is_scanning
    assert (found(library, "new"), found(library, "old")) == (["top.txt"], [])


def test_a_file_that_the_scan_missed_and_that_came_back_is_kept(scanning, library, folder):
    (folder / "top.txt").unlink()
    start_scan(scanning)
    (folder / "top.txt").write_text("back")
    scanning.intake.rescan([str(folder / "top.txt")])
    scanning.step(paused=False, hurry=False)
    finish_jobs(scanning)
    finish(scanning)
    assert found(library, "back") == ["top.txt"]
    assert library.check() == []
