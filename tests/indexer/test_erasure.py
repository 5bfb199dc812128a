"""What is forgotten, excluded or deleted leaves our files, and an idle indexer leaves them be."""

import random
import time

import psutil
import pytest

from deskfind.index import merge_policy
from deskfind.storage.searches import SavedSearch
from tests.extract.samples import make_zip
from tests.indexer.rig import assert_like_fresh, holding, posix_only, wait_for, wait_for_idle
from tests.support import found, wait_until, write_files

SECRETS = ("xylophone", "quagmire", "zeppelin")


def secrets_in(folder):
    return {word: files for word in SECRETS if (files := holding(folder, word))}


@pytest.fixture
def bulk():
    """Enough text that a segment is not rewritten just because it is small."""
    return {"bulk.txt": "common " + random.Random(0).randbytes(600_000).hex(" ", 4)}


@pytest.mark.parametrize("watching", [False, True])
def test_forgetting_erases_text_and_names_everywhere(
    indexed, library, tmp_path, bulk, watch, watching
):
    private = tmp_path.resolve() / "zeppelin"
    files = {"quagmire.md": "xylophone " * 99, "p.zip": make_zip({"quagmire.txt": "xylophone"})}
    write_files(private, files)
    library.add_folder(private)
    indexed(bulk)
    for hit in library.search("xylophone").hits:
        library.file_of(hit)
        library.grades.set("music", hit.path, hit.inside, 3)
    library.searches.remember(f'folder:"{private}" music')
    library.searches.remember("unrelated")
    library.searches.save(SavedSearch("mine", "music", (("folder", str(private)),)))
    library.home.log.write_text(f"It failed on {private}")
    library.home.settings.with_name("settings.json.0.tmp").write_text(str(private))
    assert len(secrets_in(library.home.segments)) == 3
    private.rename(tmp_path / "unplugged")
    (watch if watching else library.update)()

    library.forget(private)
    assert secrets_in(library.home.config) == {}
    assert library.searches.history() == ["unrelated"]
    assert_like_fresh(library)


def test_an_exclusion_erases_at_once_and_ranks_links_anew(indexed, folder, bulk):
    pages = {"a.md": "common [b](b.md)", "b.md": "common", "c.md": "common [a](a.md)"}
    library = indexed(bulk | pages | {"zeppelin/quagmire.md": "xylophone [c](../c.md)"})
    library.configure(exclusions=("zepp*/",))
    assert secrets_in(library.home.config) == {}
    assert_like_fresh(library)
    library.configure(exclusions=())
    library.update()
    assert found(library, "xylophone") == ["zeppelin/quagmire.md"]


def test_forgetting_also_erases_what_a_move_into_the_folder_left(indexed, folder, bulk):
    library = indexed(bulk | {"quagmire.txt": "xylophone"})
    (folder / "private").mkdir()
    (folder / "quagmire.txt").rename(folder / "private" / "quagmire.txt")
    library.update()
    library.forget(folder / "private")
    assert secrets_in(library.home.config) == {}


def test_forgetting_leaves_no_name_of_a_drive_below(library, folder, mounts):
    mounts.mount(folder / "private" / "zeppelin", "-t", "tmpfs", "none")
    library.update()
    assert holding(library.home.segments, "zeppelin")
    library.forget(folder / "private")
    library.update()
    assert secrets_in(library.home.config) == {}


def test_a_deleted_file_is_erased_in_the_stated_time(library, folder, bulk, watch, monkeypatch):
    write_files(folder, bulk | {"quagmire.txt": "xylophone"})
    watch()
    (folder / "quagmire.txt").unlink()
    wait_for(library, "xylophone", [])
    assert library.snapshot().has_deletions
    monkeypatch.setattr(merge_policy, "ERASE_AFTER", 0)
    wait_until(lambda: not library.snapshot().has_deletions)
    library.update()
    assert secrets_in(library.home.config) == {}


def test_rewriting_every_file_ten_times_does_not_grow_the_index(library, folder, watch):
    def size():
        return sum(path.stat().st_size for path in library.home.data.rglob("*") if path.is_file())

    watch()
    chance, sizes = random.Random(0), []
    for _ in range(11):
        write_files(folder, {f"{n}.txt": chance.randbytes(6000).hex(" ", 4) for n in range(60)})
        library.update()
        sizes.append(size())
    assert sizes[-1] < 1.5 * sizes[0]


@posix_only
def test_workers_yield_to_the_user_and_an_idle_watcher_has_none(library, folder, launch):
    def times():
        return {path: path.stat().st_mtime_ns for path in library.home.config.rglob("*")}

    write_files(folder, {"a.txt": "common"})
    watcher = psutil.Process(launch("watch").pid)
    wait_until(lambda: {worker.nice() for worker in watcher.children()} == {19})
    wait_for_idle(library)
    wait_until(lambda: not watcher.children() and not list(library.home.scratch.iterdir()))
    before = times()
    (folder / "a.txt").read_text()
    write_files(folder, {".hidden": "common"})
    assert found(library, "common") == ["a.txt"]
    time.sleep(1)  # Nothing is the outcome, so there is no condition to wait on.
    assert times() == before
    assert not watcher.children()
