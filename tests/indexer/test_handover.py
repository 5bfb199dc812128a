"""One writer at a time, and what the other processes do."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskfind.errors import DeskfindError
from deskfind.indexer import handover
from tests.indexer.rig import assert_like_fresh, kill, posix_only, wait_for, wait_for_idle
from tests.support import found, wait_until, write_files


def test_a_second_process_hands_its_work_to_the_writer(library, folder, tmp_path, launch):
    watcher = launch("watch")
    wait_for_idle(library)
    write_files(tmp_path, {"more/a.txt": "common"})
    assert launch("index", tmp_path / "more").wait(60) == 0
    assert library.search("common").total == 1
    assert launch("forget", tmp_path / "more").wait(60) == 0
    assert library.search("common").total == 0
    assert library.progress().writer == watcher.pid or os.name == "nt"


@posix_only
def test_a_waiting_process_takes_over_from_a_dead_writer(library, folder, launch):
    watcher = launch("watch")
    wait_for_idle(library)
    watcher.send_signal(signal.SIGSTOP)
    write_files(folder, {"a.txt": "common"})
    client, heir = launch("index"), launch("watch")
    wait_until(lambda: handover.waiting_requests(library.home))
    assert found(library, "common") == []
    kill(watcher)
    assert client.wait(60) == 0
    assert found(library, "common") == ["a.txt"]
    write_files(folder, {"b.txt": "common"})
    wait_for(library, "common", ["a.txt", "b.txt"])
    heir.terminate()
    assert heir.wait(60) == 0


def test_updates_at_the_same_time_all_succeed(library, folder):
    def add(number):
        write_files(folder, {f"{number}.txt": "common"})
        library.update()
        return f"{number}.txt" in found(library, "common")

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(add, range(4)))
    assert_like_fresh(library)


def test_the_request_of_a_killed_client_is_dropped(indexed, folder, launch):
    library = indexed({"a.txt": "common"})
    with handover.writer_lock(library.home):
        client = launch("index", "--rebuild")
        wait_until(lambda: handover.waiting_requests(library.home))
        kill(client)
    write_files(folder, {"b.txt": "common"})
    library.configure(exclusions=("*.log",))
    assert os.listdir(library.home.requests) == []
    assert found(library, "common") == ["a.txt"]


def test_a_pause_holds_changes_back_but_not_an_update(library, folder, watch):
    watch()
    for paused in (True, False, True):
        library.pause(paused)
    wait_until(lambda: not os.listdir(library.home.requests) and library.progress().paused)
    write_files(folder, {"a.txt": "common"})
    library.update()
    write_files(folder, {"b.txt": "common"})
    library.configure(exclusions=("*.log",))
    assert found(library, "common") == ["a.txt"]
    library.pause(False)
    wait_for(library, "common", ["a.txt", "b.txt"])


def test_workers_that_cannot_start_blame_no_file(library, folder, spy, watch):
    watch()
    (spy.folder / "no workers").touch()
    write_files(folder, {"a.txt": "common"})
    with pytest.raises(DeskfindError, match="workers keep failing"):
        library.update()
    assert library.status().problems == []

    # The watcher is waiting out the error, and must not answer a new request with it.
    (spy.folder / "no workers").unlink()
    library.update()
    assert found(library, "common") == ["a.txt"]


def test_the_background_indexer_ends_with_its_library(library, folder):
    library.watch_in_background()
    write_files(folder, {"a.txt": "common"})
    wait_for(library, "common", ["a.txt"])
    library.close()
    assert library.progress().writer == 0
