"""Changes to files, under a live watcher and while none runs."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import pytest

from deskfind.indexer import intake, watching
from tests.extract.samples import make_zip
from tests.indexer.churn import QUERY, Churn
from tests.indexer.rig import (
    assert_like_fresh,
    let_clock_tick,
    linux_only,
    posix_only,
    wait_for,
    wait_for_idle,
)
from tests.support import found, wait_until, write_files


@contextmanager
def repeating(action, interval):
    """Another program, which does something again and again."""
    stop = threading.Event()

    def repeat():
        while not stop.wait(interval):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def edit_unseen(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


@pytest.mark.parametrize("source", ["system", "tree"])
def test_saves_edits_renames_and_deletions_are_followed(
    library, folder, watch, monkeypatch, source
):
    if source == "tree":
        monkeypatch.setattr("deskfind.indexer.following.system_watches", watching.TreeWatches)
    watch()
    write_files(folder, {"note.txt": "apple"})
    wait_for(library, "apple", ["note.txt"])
    write_files(folder, {"note.tmp": "birch"})
    (folder / "note.tmp").replace(folder / "note.txt")
    wait_for(library, "birch NOT apple", ["note.txt"])
    edit_unseen(folder / "note.txt", "cedar")
    wait_for(library, "cedar", ["note.txt"])
    (folder / "note.txt").rename(folder / "NOTE.txt")
    wait_for(library, "cedar", ["NOTE.txt"])
    (folder / "NOTE.txt").unlink()
    wait_for(library, "apple OR birch OR cedar", [])


def test_a_moved_folder_is_followed_in_its_new_place(library, folder, tmp_path, watch):
    write_files(tmp_path, {"box/deep/a.txt": "common"})
    watch()
    (tmp_path / "box").rename(folder / "box")
    wait_for(library, "common", ["box/deep/a.txt"])
    (folder / "box").rename(folder / "crate")
    write_files(folder, {"crate/deep/b.txt": "common"})
    wait_for(library, "common", ["crate/deep/a.txt", "crate/deep/b.txt"])
    write_files(folder, {"crate/deep/c.txt": "later"})
    wait_for(library, "later", ["crate/deep/c.txt"])
    (folder / "crate").rename(tmp_path / "box")
    write_files(tmp_path, {"box/deep/d.txt": "common"})
    write_files(folder, {"crate/deep/e.txt": "common"})
    wait_for(library, "common", ["crate/deep/e.txt"])


def test_an_indexed_folder_that_is_made_anew_is_watched_anew(library, folder, watch):
    watch()
    for word in ("apple", "birch"):
        for path in folder.iterdir():
            path.unlink()
        folder.rmdir()
        write_files(folder, {f"{word}.txt": "common"})
        wait_for(library, "common", [f"{word}.txt"])


@linux_only
def test_a_burst_that_overflows_the_event_queue_is_found_whole(library, folder, launch):
    watcher = launch("watch")
    wait_for_idle(library)
    watcher.send_signal(signal.SIGSTOP)
    for number in range(50_000):
        with open(f"{folder}/{number}.txt", "wb", buffering=0) as file:
            file.write(b"common")
    write_files(folder, {"unannounced/a.txt": "common"})
    watcher.send_signal(signal.SIGCONT)
    wait_until(lambda: library.search("common", limit=1, snippets=False).total == 50_001, 300)
    write_files(folder, {"unannounced/b.txt": "later"})
    wait_for(library, "later", ["unannounced/b.txt"])
    assert library.check() == []


def test_a_file_still_being_written_ends_up_whole(library, folder, watch):
    watch()
    archive = make_zip({"inner.txt": "finished"})
    with open(folder / "download.zip", "wb", buffering=0) as file:
        file.write(archive[:40])
        wait_for(library, "download", ["download.zip"])
        file.write(archive[40:])
        wait_for(library, "finished", ["download.zip › inner.txt"])
    assert library.status().problems == []


def test_a_growing_log_is_read_seldom_and_to_its_end(library, folder, spy, watch):
    watch()
    with open(folder / "app.log", "wb", buffering=0) as log:
        for number in range(30):
            log.write(b"line %d\n" % number)
            time.sleep(0.1)
        wait_for(library, "line", ["app.log"])
        log.write(b"farewell\n")
    wait_for(library, "farewell", ["app.log"])
    assert len(spy.take("parsed")) <= 6


def test_a_large_file_rests_between_reads_unless_asked_for(library, folder, watch, monkeypatch):
    monkeypatch.setattr(intake, "_LARGE", 100)
    monkeypatch.setattr(intake, "_REST_FACTOR", 1e6)
    write_files(folder, {"big.txt": "first " * 100})
    watch()
    write_files(folder, {"big.txt": "second " * 100, "small.txt": "second"})
    wait_for(library, "second", ["small.txt"])
    library.update()
    assert sorted(found(library, "second")) == ["big.txt", "small.txt"]
    (folder / "big.txt").unlink()
    wait_for(library, "second", ["small.txt"])


def test_a_large_file_is_read_when_its_rest_is_over(library, folder, watch, monkeypatch):
    monkeypatch.setattr(intake, "_LARGE", 100)
    write_files(folder, {"big.txt": "first " * 100})
    watch()
    write_files(folder, {"big.txt": "second " * 100})
    wait_for(library, "second", ["big.txt"])


def test_an_update_returns_though_the_folder_never_goes_quiet(library, folder, watch):
    watch()
    with repeating(lambda: write_files(folder, {f"{time.time_ns()}.txt": "noise"}), 0.005):
        wait_until(lambda: found(library, "noise"))
        write_files(folder, {"wanted.txt": "apple"})
        library.update()
        assert found(library, "apple") == ["wanted.txt"]


@posix_only
def test_catching_up_opens_only_what_changed_and_parses_only_new_text(indexed, folder, spy):
    files = {f"{name}.txt": f"common {name}" for name in ("same", "edit", "gone", "touch")}
    write_files(folder, files | {"old/pack.zip": make_zip({"in.txt": "common"}), "p.bin": b"\0"})
    let_clock_tick()
    library = indexed({})
    spy.take("opened")
    library.update()
    assert spy.take("opened") == []

    edit_unseen(folder / "edit.txt", "common tide")
    write_files(folder, {"new.txt": "common new"})
    (folder / "gone.txt").unlink()
    (folder / "touch.txt").touch()
    (folder / "old").rename(folder / "moved")
    library.update()
    assert spy.peek("opened") == ["edit.txt", "new.txt", "pack.zip", "touch.txt"]
    assert spy.peek("parsed") == ["edit.txt", "new.txt"]
    assert_like_fresh(library)


def test_a_move_under_the_watcher_parses_nothing(library, folder, spy, watch):
    write_files(folder, {f"old/{number}.txt": f"common {number}" for number in range(40)})
    watch()
    spy.take("parsed")
    (folder / "old").rename(folder / "new")
    wait_for(library, "common", [f"new/{number}.txt" for number in range(40)])
    assert spy.take("parsed") == []


def test_changing_languages_reads_no_file(indexed, folder, spy):
    write_files(folder, {"a.txt": "die Häuser"})
    let_clock_tick()
    library = indexed({})
    spy.take("opened")
    assert found(library, "haus") == []
    library.configure(languages=("german",))
    library.update()
    assert found(library, "haus") == ["a.txt"]
    assert spy.take("opened") == []


@pytest.mark.parametrize("seed", [1, 2])
def test_random_operations_under_the_watcher_match_a_fresh_index(
    library, folder, tmp_path, watch, monkeypatch, seed
):
    monkeypatch.setattr(watching, "QUIET", 0.02)
    (tmp_path / "outside").mkdir()
    churn = Churn(folder, tmp_path / "outside", seed)
    watch()
    for _ in range(2):
        for number in range(200):
            churn.step()
            time.sleep(0.03 if number % 10 == 0 else 0)  # Lets reads fall among the changes.
        assert_like_fresh(library, QUERY)
