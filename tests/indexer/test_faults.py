"""Kills, full disks, damage, and failing system calls."""

import errno
import itertools
import os
import random
import shutil
import time
from contextlib import contextmanager, suppress

import pytest
from xxhash import xxh3_64_hexdigest

from deskfind import Library
from deskfind.errors import DeskfindError, DiskFullError, NewerFormatError, SettingsError
from deskfind.index.writer import IndexWriter
from deskfind.indexer.intake import Intake
from deskfind.indexer.jobs import Context, MergeJob, ReadJob
from deskfind.indexer.scope import Scope
from deskfind.storage import durable
from tests.indexer.rig import (
    assert_like_fresh,
    contents,
    is_running,
    kill,
    linux_only,
    posix_only,
    wait_for,
    wait_for_idle,
)
from tests.support import found, wait_until, write_files


class NoPulse:
    def begin(self, index):
        pass

    def tick(self):
        pass


def run_here(job, library, writer):
    return job.run(Context(library.home, library.settings, writer.snapshot.manifest), NoPulse())


def noise(words, seed=0):
    return "common " + random.Random(seed).randbytes(4 * words).hex(" ", 4)


def stored(library):
    files = filter(os.path.isfile, library.home.config.rglob("*"))
    return {path: path.read_bytes() for path in files}


def test_after_a_kill_the_index_is_sound_and_work_goes_on(library, folder, launch):
    chance = random.Random(1)
    for turn in range(4):
        write_files(folder, {f"{turn}/{number}.txt": noise(300, number) for number in range(100)})
        before, indexer = library.snapshot(), launch("index")
        wait_until(lambda: library.snapshot() is not before)  # noqa: B023
        time.sleep(chance.uniform(0, 0.3))
        workers, committed = kill(indexer), contents(library)
        wait_until(lambda: not any(map(is_running, workers)))  # noqa: B023
        assert library.check() == []
        assert contents(library) == committed
    library.update()
    assert_like_fresh(library)
    listed = {entry.name for entry in library.snapshot().manifest.entries}
    assert set(os.listdir(library.home.segments)) == {"manifest", *listed}
    assert os.listdir(library.home.requests) == []


@linux_only
def test_a_worker_frozen_in_c_code_dies_with_its_parent(folder, spy, launch):
    write_files(folder, {"freeze.txt": "common"})
    indexer = launch("index")
    wait_until(lambda: spy.peek("parsed"))
    workers = kill(indexer)
    assert workers
    wait_until(lambda: not any(map(is_running, workers)))


@contextmanager
def failing(monkeypatch, turn):
    """Fails one write, sync or rename; the list that it gives then holds which."""
    calls, failed, real_open = itertools.count(), [], open

    def guard(name, call):
        def guarded(*arguments):
            if next(calls) == turn:
                failed.append(name)
                raise OSError(errno.EIO, "Input/output error")
            return call(*arguments)

        return guarded

    def guarded_open(*arguments, **options):
        file = real_open(*arguments, **options)
        if file.writable():
            file.write, file.flush = guard("write", file.write), guard("write", file.flush)
        return file

    with monkeypatch.context() as patch:
        patch.setattr(durable, "open", guarded_open, raising=False)
        patch.setattr(os, "fsync", guard("sync", os.fsync))
        patch.setattr(os, "replace", guard("rename", os.replace))
        with suppress(OSError):
            yield failed


@pytest.mark.parametrize("work", ["commit", "merge"])
def test_any_failed_write_sync_or_rename_leaves_a_whole_index(
    indexed, folder, tmp_path, monkeypatch, work
):
    def save(library, name):
        writer = IndexWriter(library.home.segments)
        file = (str(folder / name), len(str(folder)) + 1, 0, 0, 0.0)
        writer.add(run_here(ReadJob([file]), library, writer).entries)
        writer.commit()

    def change(library):
        if work == "commit":
            return save(library, "b.txt")
        writer = IndexWriter(library.home.segments)
        sources = writer.snapshot.manifest.segments
        writer.swap(sources, run_here(MergeJob(sources), library, writer).entries[0])
        return writer.commit()

    original = indexed({"a.txt": "apple", "b.txt": "birch", "c.txt": "cedar"})
    write_files(folder, {"a.txt": "delta", "b.txt": "ember"})
    save(original, "a.txt")
    before = contents(original)
    after = [(*row[:3], row[3].replace(b"birch", b"ember")) for row in before]
    after, kinds = after if work == "commit" else before, set()
    for turn in itertools.count():
        with Library(shutil.copytree(original.home.config, tmp_path / str(turn))) as library:
            with failing(monkeypatch, turn) as failed:
                change(library)
            assert library.check() == []
            assert contents(library) in (before, after)
            change(library)
            assert contents(library) == after
            listed = {entry.name for entry in library.snapshot().manifest.entries}
            assert os.name != "posix" or len(os.listdir(library.home.segments)) == len(listed) + 1
        kinds.update(failed)
        if not failed:
            break
    assert kinds == {"write", "sync", "rename"}


@pytest.fixture
def ballast(library, folder, mounts):
    """Puts the index on a small disk, and gives a function that fills it."""
    mounts.mount(library.home.data, "-t", "tmpfs", "-o", "size=8m", "none")

    def fill(spare=0):
        path = library.home.data / "ballast"
        path.write_bytes(bytes(shutil.disk_usage(library.home.data).free - spare))
        return path

    return fill


@pytest.mark.parametrize("spare", [0, 40_000])
def test_a_full_disk_stops_an_update_with_a_clear_error(indexed, ballast, spare):
    library = indexed({"a.txt": "common"})
    filler = ballast(spare)
    with pytest.raises(DiskFullError, match="is full"):
        indexed({"b.txt": noise(20_000)})
    assert found(library, "common") == ["a.txt"]
    assert library.check() == []
    filler.unlink()
    library.update()
    assert_like_fresh(library)


def test_a_full_disk_pauses_the_watcher_until_there_is_space(library, folder, ballast, watch):
    write_files(folder, {"a.txt": "common"})
    watch()
    wait_until(lambda: not os.listdir(library.home.scratch))
    filler = ballast()
    write_files(folder, {"b.txt": noise(20_000)})
    wait_until(lambda: library.progress().paused and "is full" in library.progress().notice)
    assert found(library, "common") == ["a.txt"]
    with pytest.raises(DeskfindError, match="is full"):
        library.update()
    filler.unlink()
    wait_for(library, "common", ["a.txt", "b.txt"])
    assert library.progress().notice == ""


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@posix_only
@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("*.segment", flip),
        ("*.segment", lambda path: os.truncate(path, 100)),
        ("*.segment", os.unlink),
        ("*.links", flip),
        ("manifest", flip),
        ("manifest", lambda path: os.truncate(path, 0)),
    ],
)
def test_damage_is_detected_and_mended_by_the_next_search(indexed, pattern, harm):
    library = indexed({"a.md": "common [b](b.md)", "b.md": "common"})
    expected = library.search("common").hits
    harm(next(library.home.segments.glob(pattern)))
    assert "is damaged" in library.check()[0]
    assert library.search("common").hits == expected
    assert library.check() == []


@posix_only
def test_a_watcher_mends_damage_that_it_meets(library, folder, watch):
    write_files(folder, {"a.txt": "common"})
    watch()
    flip(next(library.home.segments.glob("*.segment")))
    write_files(folder, {"b.txt": "common"})
    wait_until(lambda: not library.check() and len(contents(library)) == 2)
    assert_like_fresh(library)


@posix_only
def test_decay_that_leaves_no_trace_in_the_times_is_mended_too(indexed):
    library = indexed({"a.txt": "common", "b.log": "common"})
    writer = IndexWriter(library.home.segments)
    [entry] = writer.snapshot.manifest.segments
    path = library.home.segments / entry.name
    path.write_bytes(path.read_bytes().replace(b"a.txt", b"z.txt"))
    writer.change(segments=(entry._replace(changed=path.stat().st_ctime_ns),))
    writer.commit()
    library.configure(exclusions=("*.log",))
    library.update()
    assert found(library, "common") == ["a.txt"]
    assert library.check() == []


def test_an_unexpected_error_is_logged_and_shown(library, folder, watch, monkeypatch):
    watch()
    with monkeypatch.context() as patch:
        patch.setattr(Intake, "scan_a_little", lambda self: 1 / 0)
        write_files(folder, {"a.txt": "common"})
        wait_until(lambda: "unexpected error" in library.progress().notice)
    assert "ZeroDivisionError" in library.home.log.read_text()
    library.home.log.unlink()
    library.update()
    assert found(library, "common") == ["a.txt"]


def test_repair_mends_a_file_that_is_in_the_index_twice(indexed, folder):
    library = indexed({"a.txt": "common"})
    writer, file = IndexWriter(library.home.segments), (str(folder / "a.txt"), 0, 0, 0, 0.0)
    writer.add(run_here(ReadJob([file, file]), library, writer).entries)
    writer.commit()
    assert "twice" in library.check()[0]
    library.repair()
    assert_like_fresh(library)


def test_two_scans_queue_a_file_once(library, folder):
    write_files(folder, {f"{number}.txt": "common" for number in range(50)})
    library.home.create()
    intake = Intake(IndexWriter(library.home.segments), Scope(library.settings, frozenset()))
    for _ in range(2):
        intake.rescan()
        while intake.is_scanning:
            intake.scan_a_little()
    assert len(intake.name_job().files) == 50
    assert intake.name_job() is None


def test_a_commit_spares_the_files_that_a_job_may_yet_open(indexed):
    library = indexed({"a.txt": "common"})
    writer = IndexWriter(library.home.segments)
    [old] = writer.snapshot.manifest.segments
    writer.swap([old], run_here(MergeJob([old]), library, writer).entries[0])
    writer.commit(spared={old.name})
    assert (library.home.segments / old.name).exists()
    writer.commit()
    assert not (library.home.segments / old.name).exists()


def test_a_broken_settings_file_is_reported_and_kept(library, folder, watch):
    watch()
    sound = library.home.settings.read_bytes()
    library.home.settings.write_bytes(sound[:-9])
    wait_until(lambda: "settings.json cannot be read" in library.progress().notice)
    for attempt in (library.update, lambda: library.add_folder(folder)):
        with pytest.raises(SettingsError, match="Mend it"):
            attempt()
    assert library.home.settings.read_bytes() == sound[:-9]

    write_files(folder, {"a.txt": "common"})
    library.home.settings.write_bytes(sound)
    library.update()
    assert found(library, "common") == ["a.txt"]
    wait_for_idle(library)


def test_an_index_from_a_newer_version_is_refused_untouched(indexed, folder):
    library, label = indexed({"a.txt": "common"}), b"deskfind-index 999"
    checksum = xxh3_64_hexdigest(label + b"new").encode()
    (library.home.segments / "manifest").write_bytes(label + b" " + checksum + b"\nnew")
    before = stored(library)
    attempts = [library.update, library.repair, library.check, library.status]
    for attempt in [*attempts, lambda: library.search("common"), lambda: library.forget(folder)]:
        with pytest.raises(NewerFormatError):
            attempt()
    assert stored(library) == before
