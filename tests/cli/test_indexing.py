"""`deskfind index`, `watch`, `status`, `forget` and `check`."""

import signal
import subprocess

import pytest

from deskfind.cli.progress import Reporter
from deskfind.indexer import handover
from tests.cli.program import COMMAND, answer, names, posix_only, refusal, run
from tests.support import found, wait_until, write_files


def test_index_adds_folders_and_status_reports_them(library, tmp_path):
    files = tmp_path.resolve() / "files"
    write_files(files, {"a.txt": "lease", "broken.pdf": b"%PDF-1.7 cut short"})
    assert "No folder is indexed yet" in run("status")[0]
    assert "2 files in 1 folder" in run("index", files)[0]
    status = answer("status")
    assert status["folders"] == [{"path": str(files), "files": 2, "offline": False}]
    assert [(p["path"], p["state"]) for p in status["problems"]] == [
        (str(files / "broken.pdf"), "damaged")
    ]
    assert status["problems"][0]["reason"] in run("status")[0]


def test_a_mistake_changes_no_setting(library, tmp_path):
    before = library.settings
    assert "not a folder" in refusal("index", tmp_path, tmp_path / "absent", "--ocr", "all")
    assert "english" in refusal("index", tmp_path, "--languages", "klingon")
    assert "not an exclusion" in refusal("index", tmp_path, "--unexclude", "*.log")
    assert library.settings == before


def test_exclusions_are_remembered_listed_and_removed(folder):
    write_files(folder, {"a.txt": "lease", "b.log": "lease", "-old/c.txt": "lease"})
    run("index", "--exclude", "*.log", "--exclude", "-old/")
    run("index")
    assert names("lease") == ["a.txt"]
    assert "Exclusions\n    *.log\n    -old/\n" in run("status")[0]
    run("index", "--unexclude", "*.log")
    assert names("lease", "--sort", "name") == ["a.txt", "b.log"]


def test_an_exclusion_may_be_a_path_as_the_shell_writes_it(folder, monkeypatch):
    write_files(folder, {"work/old/a.txt": "lease", "old/b.txt": "lease", "work/c.txt": "lease"})
    monkeypatch.chdir(folder / "work")
    run("index", "--exclude", "./old/", "--exclude", "../work/*.txt")
    assert names("lease") == ["b.txt"]
    run("index", "--unexclude", "./old/")
    assert names("lease", "--sort", "name") == ["a.txt", "b.txt"]


def test_ocr_and_languages_are_remembered(library, folder):
    write_files(folder, {"a.txt": "die Häuser"})
    run("index", "--ocr", "none", "--languages", "English,German")
    run("index", "--rebuild")
    run("index", "--retry")
    assert (library.settings.ocr, library.settings.languages) == ("none", ("english", "german"))
    assert names("Haus") == ["a.txt"]


def test_words_are_indexed_even_if_the_meaning_model_fails(library, folder, tmp_path):
    write_files(folder, {"a.txt": "lease"})
    errors = run("index", "--meaning", "--meaning-model", tmp_path, status=2)[1]
    assert "tokenizer.json" in errors
    assert names("lease") == ["a.txt"]
    assert not library.settings.meaning


def test_a_download_is_announced(folder, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    errors = run("index", "--meaning", status=2, **offline)[1]
    assert "Xenova/all-MiniLM-L6-v2 (23.7 MB)" in errors
    assert "English" in errors
    write_files(folder, {"a.txt": "lease"})
    run("index")
    assert "(91.6 MB)" in run("search", "lease", "--rerank", status=2, **offline)[1]


def test_meaning_is_turned_on_and_off(library, folder):
    if not library.meaning_download().is_present:
        pytest.skip("needs the meaning model in the Hugging Face cache")
    write_files(folder, {"a.txt": "The vehicle has an ignition failure.", "b.txt": "Bake a cake."})
    run("index", "--meaning")
    assert names("car won't start") == ["a.txt"]
    run("index", "--no-meaning")
    assert names("car won't start", status=1) == []


def test_forget_erases_a_folder(indexed, folder):
    library = indexed({"a.txt": "lease"})
    assert str(folder) in run("forget", folder)[0]
    assert (library.settings.folders, library.search("lease").total) == ((), 0)
    assert "not an indexed folder" in refusal("forget", folder)


def test_check_finds_damage_and_repairs_it(library, indexed):
    assert run("check")[0] == "The index is sound.\n"
    indexed({"a.txt": "lease"}).close()
    largest = max(library.home.segments.iterdir(), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-100])
    assert "damaged" in run("check", status=1)[0]
    assert "repaired" in run("check", "--repair")[0]
    run("check")
    assert names("lease") == ["a.txt"]


def test_a_broken_settings_file_is_reported_and_kept(library, folder):
    library.home.settings.write_text("{broken")
    for arguments in (["index"], ["watch"], ["search", "lease"], ["status"]):
        assert "settings.json" in refusal(*arguments)
    assert library.home.settings.read_text() == "{broken"


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_watch_follows_changes_serves_others_and_stops_cleanly(library, folder, stop):
    with subprocess.Popen([*COMMAND, "watch"], stderr=subprocess.PIPE, text=True) as watcher:
        try:
            wait_until(lambda: library.progress().writer == watcher.pid)
            write_files(folder, {"a.txt": "lease"})
            wait_until(lambda: found(library, "lease"))
            assert "1 file in 1 folder" in run("index")[0]
        finally:
            watcher.send_signal(stop)
        assert watcher.communicate(timeout=30)[1] == "Watching 1 folder. Ctrl+C stops.\n"
    assert (watcher.returncode, library.check(), library.progress().writer) == (0, [], 0)


@posix_only
def test_an_interrupted_index_ends_with_one_line(library, folder):
    library.home.create()
    with handover.writer_lock(library.home):
        waiting = subprocess.Popen([*COMMAND, "index"], stderr=subprocess.PIPE, text=True)
        wait_until(lambda: handover.waiting_requests(library.home))
        waiting.terminate()
        assert waiting.communicate(timeout=30)[1] == "deskfind: Interrupted.\n"
    # Interrupted inside an `exec`, as imports use, Python ends by SIGINT: also 130 to a shell.
    assert waiting.returncode in (130, -signal.SIGINT)


def test_a_notice_is_printed_each_time_that_it_arises(capsys):
    report = Reporter()
    for notice in ("", "Full.", "Full.", "", "Full.", "Polling."):
        report(handover.Progress(notice=notice))
    assert capsys.readouterr().err == "Full.\nFull.\nPolling.\n"
