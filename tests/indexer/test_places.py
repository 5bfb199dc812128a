"""Drives, shares, links, odd files, and what is left out."""

import os
import shutil
import socket
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from deskfind.indexer import places, reading
from deskfind.indexer.listing import Walker, is_placeholder
from deskfind.indexer.scope import Scope
from tests.indexer.rig import (
    DESKFIND,
    assert_like_fresh,
    let_clock_tick,
    linux_only,
    posix_only,
    unshared,
    wait_for,
    wait_for_idle,
)
from tests.support import found, wait_until, write_files


def offline(library, query):
    return {Path(hit.path).name: hit.offline for hit in library.search(query).hits}


@pytest.mark.parametrize("where", ["at", "above", "below", "below and removed"])
def test_an_unplugged_drive_stays_searchable(library, folder, tmp_path, mounts, spy, where):
    point = folder / "drive" if where.startswith("below") else tmp_path.resolve() / "drive"
    write_files(tmp_path, {"disk/docs/a.txt": "common apple", "disk/docs/b.txt": "common"})
    write_files(folder, {"local.txt": "common"})
    mounts.mount(point, "--bind", tmp_path / "disk")
    if not where.startswith("below"):
        library.add_folder(point / "docs" if where == "above" else point)
    let_clock_tick()
    library.update()
    spy.take("opened")

    mounts.unmount(point)
    if where.endswith("removed"):
        point.rmdir()
    (library.rebuild if where == "at" else library.update)()
    assert offline(library, "common") == {"a.txt": True, "b.txt": True, "local.txt": False}
    assert library.search("apple").hits[0].snippets[0].text == "common apple"
    assert "offline" in library.why(point / "docs" / "a.txt").message

    spy.take("opened")
    (tmp_path / "disk/docs/b.txt").unlink()
    mounts.mount(point, "--bind", tmp_path / "disk")
    library.update()
    assert offline(library, "common") == {"a.txt": False, "local.txt": False}
    assert spy.take("opened") == []


def test_the_watcher_follows_a_drive_out_and_in(library, folder, tmp_path, mounts, watch):
    write_files(tmp_path, {"disk/a.txt": "common"})
    watch()
    mounts.mount(folder / "drive", "--bind", tmp_path / "disk")
    wait_for(library, "common", ["drive/a.txt"])
    mounts.unmount(folder / "drive")
    wait_until(lambda: offline(library, "common") == {"a.txt": True})
    mounts.mount(folder / "drive", "--bind", tmp_path / "disk")
    wait_until(lambda: offline(library, "common") == {"a.txt": False})
    write_files(folder, {"drive/b.txt": "common"})
    wait_for(library, "common", ["drive/a.txt", "drive/b.txt"])


def test_emptying_a_drive_deletes_and_pulling_it_does_not(library, folder, mounts, watch):
    mounts.mount(folder, "-t", "tmpfs", "none")
    write_files(folder, {"a.txt": "common"})
    watch()
    (folder / "a.txt").unlink()
    wait_for(library, "common", [])
    write_files(folder, {"b.txt": "common"})
    wait_for(library, "common", ["b.txt"])
    mounts.unmount(folder)
    wait_until(lambda: offline(library, "common") == {"b.txt": True})
    assert library.status().folders[0].offline


def test_a_remount_with_a_new_device_number_parses_nothing(library, folder, tmp_path, mounts, spy):
    write_files(tmp_path, {"upper/a.txt": "common", "lower/b.txt": "common"})
    overlay = ("-t", "overlay", "-o", f"lowerdir={tmp_path}/upper:{tmp_path}/lower", "none")
    mounts.mount(folder, *overlay)
    library.update()
    device = folder.stat().st_dev
    spy.take("parsed")
    mounts.mount(tmp_path / "spare", *overlay)
    mounts.unmount(folder)
    mounts.mount(folder, "--bind", tmp_path / "spare")
    library.update()
    assert folder.stat().st_dev != device
    assert len(found(library, "common")) == 2
    assert spy.take("parsed") == []


def test_a_vanished_folder_is_offline_unless_inside_another(indexed, library, folder, tmp_path):
    write_files(folder, {"inner/a.txt": "common"})
    library.add_folder(folder / "inner")
    indexed({})
    (folder / "inner").rename(folder / "renamed")
    library.update()
    assert found(library, "common") == ["renamed/a.txt"]
    folder.rename(tmp_path / "away")
    library.update()
    assert offline(library, "common") == {"a.txt": True}


@linux_only
def test_at_the_watch_limit_it_polls_and_says_so(library, folder, launch):
    write_files(folder, {f"{number}/a.txt": "first" for number in range(8)})
    script = (
        "open('/proc/sys/user/max_inotify_watches', 'w').write('3');"  # Of this namespace alone.
        "from deskfind.indexer import following; following.POLL_SECONDS = 0.2;"
        "from deskfind.__main__ import main; main()"
    )
    launch("watch", command=[*unshared("--map-root-user"), sys.executable, "-c", script])
    wait_until(lambda: "watch limit" in library.progress().notice)
    wait_until(lambda: len(found(library, "first")) == 8)
    write_files(folder, {f"{number}/b.txt": "second" for number in range(8)})
    wait_for(library, "second", [f"{number}/b.txt" for number in range(8)])


@linux_only
def test_excluded_and_departed_folders_cost_no_watches(library, folder, tmp_path, launch):
    def watches():
        infos = Path(f"/proc/{watcher.pid}/fdinfo").iterdir()
        try:
            return sum(info.read_text().count("inotify wd:") for info in infos)
        except FileNotFoundError:
            return None

    write_files(folder, {f"node_modules/{number}/a.js": "x" for number in range(20)})
    write_files(folder, {"kept/deep/a.txt": "common"})
    watcher = launch("watch")
    wait_for(library, "common", ["kept/deep/a.txt"])
    wait_until(lambda: watches() == 4)  # With the folder of requests.
    (folder / "kept").rename(tmp_path / "kept")
    wait_until(lambda: watches() == 2)


@linux_only
def test_a_network_share_is_polled(library, folder, watch, monkeypatch):
    table = places.mount_table() | {str(folder / "share"): True}
    monkeypatch.setattr(places, "mount_table", lambda: table)
    monkeypatch.setattr("deskfind.indexer.inotify.FolderWatches.on_event", lambda *_: None)
    (folder / "share").mkdir()
    watch()
    assert "Network shares" in library.progress().notice
    write_files(folder, {"share/a.txt": "common"})
    wait_for(library, "common", ["share/a.txt"])


def test_a_share_in_an_excluded_place_causes_no_polling(library, folder, monkeypatch):
    table = places.mount_table() | {str(folder / ".cache" / "portal"): True}
    monkeypatch.setattr(places, "mount_table", lambda: table)
    seen = places.survey(Scope(library.settings, library.home.own_paths()), ())
    assert str(folder / ".cache" / "portal") not in (*seen.silent, *seen.mounts)


@posix_only
def test_overlaps_and_links_give_one_hit_for_each_file(library, folder, tmp_path, watch):
    write_files(tmp_path, {"files/sub/a.txt": "common", "outside/secret.txt": "common"})
    (folder / "sub" / "loop").symlink_to(folder)
    (folder / "alias.txt").symlink_to(folder / "sub" / "a.txt")
    (tmp_path / "other name").symlink_to(folder)
    library.add_folder(folder / "sub")
    library.add_folder(tmp_path / "other name")
    watch()
    (folder / "out").symlink_to(tmp_path / "outside")
    (folder / "secret.txt").symlink_to(tmp_path / "outside" / "secret.txt")
    write_files(folder, {"sub/b.txt": "common"})
    wait_for(library, "common", ["sub/a.txt", "sub/b.txt"])
    assert_like_fresh(library)


@pytest.mark.parametrize("spelling", ["CAFÉ/a.txt", "cafe\u0301/a.txt", "café/A.TXT"])
def test_another_spelling_of_a_path_is_not_a_second_file(library, folder, monkeypatch, spelling):
    def loosely(call):
        respelt = {"CAFÉ": "café", "cafe\u0301": "café", "A.TXT": "a.txt"}
        return lambda path, **how: call(Path(*(respelt.get(p, p) for p in Path(path).parts)), **how)

    write_files(folder, {"café/a.txt": "common"})
    for name in ("stat", "lstat", "listdir"):
        monkeypatch.setattr(os, name, loosely(getattr(os, name)))
    walker = Walker(Scope(library.settings, frozenset()), print, print)
    assert list(walker.walk(str(folder / spelling), set())) == []
    assert len(list(walker.walk(str(folder / "café" / "a.txt"), set()))) == 1


@posix_only
def test_pipes_and_sockets_are_never_opened(indexed, folder, spy, monkeypatch):
    os.mkfifo(folder / "pipe.txt")
    monkeypatch.chdir(folder)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("socket.txt")
        library = indexed({"a.txt": "common"})
    assert spy.take("opened") == ["a.txt"]
    assert "never opened" in library.why(folder / "pipe.txt").message
    swapped_in = (str(folder / "pipe.txt"), 0, 0, 0, 0.0)
    assert list(reading.FileReader(None, None, print).records(swapped_in)) == []


def test_a_cloud_placeholder_is_not_opened(folder, monkeypatch):
    assert is_placeholder(SimpleNamespace(st_file_attributes=0x400000))
    assert is_placeholder(SimpleNamespace(st_flags=0x40000000))
    write_files(folder, {"cloud.txt": "common"})
    with monkeypatch.context() as patch:
        patch.setattr(reading, "is_placeholder", lambda status: True)
        patch.delattr(os, "open")
        file = (str(folder / "cloud.txt"), 0, 0, 0, 0.0)
        [record] = reading.FileReader(None, None, print).records(file)
    assert (record.document.text, record.document.state.label) == (b"", "name only")


@linux_only
def test_odd_names_are_indexed_followed_and_opened(library, folder, watch):
    names = [os.fsdecode(b"caf\xe9/\xff.txt"), "two\nlines.txt", "* [?] \\.txt"]
    write_files(folder, {names[0]: "common"})
    watch()
    write_files(folder, dict.fromkeys(names, "common again"))
    wait_for(library, "again", names)
    for hit in library.search("again").hits:
        assert Path(library.file_of(hit)).read_text() == "common again"


def test_the_index_never_indexes_itself(library, folder, tmp_path, watch):
    write_files(folder, {"a.txt": "common"})
    library.update()
    library.searches.remember("common")
    for place in (tmp_path, library.home.config, library.home.segments):
        library.add_folder(place)
    watch()
    library.update()
    assert library.status().files == 1


def test_hidden_files_dependencies_and_secrets_are_left_out(indexed, folder):
    names = [".env", ".git/config", "node_modules/a.js", "__pycache__/a.txt", "id_rsa", "v.kdbx"]
    library = indexed(dict.fromkeys([*names, "build/kept.txt"], "common"))
    assert library.status().files == 1
    assert {library.why(folder / name).state for name in names} == {"excluded"}
    assert "keys and password stores" in library.why(folder / "id_rsa").message


@posix_only
def test_the_index_is_for_its_owner_alone(indexed, library):
    library.home.data.mkdir(0o755)
    indexed({"a.txt": "common"})
    ours = [library.home.config, *library.home.config.rglob("*")]
    assert [path.name for path in ours if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


@linux_only
def test_closed_files_and_folders_are_reported_until_opened(library, folder, launch):
    write_files(folder, {"closed/a.txt": "common", "b.txt": "common", "c.txt": "common"})
    for name in ("closed", "b.txt"):
        (folder / name).chmod(0)
    launch("watch", command=[*unshared(), *DESKFIND] if os.getuid() == 0 else DESKFIND)
    wait_for_idle(library)
    problems = library.status().problems
    assert {Path(p.path).name: p.state for p in problems} == dict.fromkeys(
        ("closed", "b.txt"), "unreadable"
    )
    for name in ("closed", "b.txt"):
        (folder / name).chmod(0o700)
    wait_for(library, "common", ["closed/a.txt", "b.txt", "c.txt"])
    assert library.status().problems == []


def test_deleting_the_index_under_a_watcher_starts_it_afresh(library, folder, tmp_path, watch):
    write_files(folder, {"a.txt": "common"})
    watch()
    shutil.move(library.home.data, tmp_path / "trash")
    wait_for(library, "common", ["a.txt"])
    assert library.check() == []
