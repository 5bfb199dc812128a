"""Files that defeat their reader, OCR, the states that are shown, and opening members."""

import io
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfWriter

from deskfind.errors import DeskfindError
from deskfind.indexer import following, pool
from deskfind.library.members import temporary_copy
from tests.extract.samples import make_mail, make_pdf, make_picture, make_zip
from tests.indexer.rig import (
    holding,
    is_running,
    kill,
    let_clock_tick,
    linux_only,
    posix_only,
    wait_for,
)
from tests.support import found, wait_until, write_files

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


def scan(text, then=None):
    """A PDF with a picture of the text, and then perhaps a page of real text."""
    picture, out = io.BytesIO(), io.BytesIO()
    Image.open(io.BytesIO(make_picture(text))).save(picture, "PDF", resolution=200)
    writer = PdfWriter(clone_from=picture)
    if then:
        writer.append(io.BytesIO(make_pdf([then])))
    writer.write(out)
    return out.getvalue()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Hides Tesseract, and gives a function that installs a shell script in its place."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def install(script):
        draft = tmp_path / "bin" / "draft"
        draft.write_text(
            f'#!/bin/sh\n[ "$1" = --list-langs ] && echo && echo eng && exit\n'
            f'echo >> "{tmp_path}/pages"\n{script}\n'
        )
        draft.chmod(0o700)
        draft.replace(tmp_path / "bin" / "tesseract")
        return tmp_path / "pages"

    return install


@pytest.mark.parametrize(
    ("name", "state", "reason"),
    [
        ("crash.txt", "damaged", "crashed"),
        ("hang.txt", "past a limit", "no progress"),
        ("swell.txt", "past a limit", "memory"),
    ],
)
def test_a_bad_file_costs_only_itself_and_only_once(
    indexed, folder, spy, monkeypatch, name, state, reason
):
    monkeypatch.setattr(pool, "READING_PATIENCE", 2.0 if name == "hang.txt" else 60.0)
    monkeypatch.setattr(pool, "MEMORY_LIMIT", 300 << 20)
    write_files(folder, {f"{number}.txt": "common" for number in range(30)} | {name: "bad"})
    let_clock_tick()
    library = indexed({})
    [problem] = library.status().problems
    assert (Path(problem.path).name, problem.state) == (name, state)
    assert reason in problem.reason and reason in library.why(folder / name).message
    assert len(found(library, "common")) == 30
    assert found(library, name.partition(".")[0]) == [name]

    spy.take("opened")
    library.update()
    assert spy.take("opened") == []
    if name == "crash.txt":
        library.retry()
        assert set(spy.take("opened")) == {name}
        indexed({name: "changed"})
        assert set(spy.take("opened")) == {name}


def test_every_file_has_a_state_in_plain_words(indexed, library, folder, tmp_path):
    locked, out = PdfWriter(clone_from=io.BytesIO(make_pdf(["secret"]))), io.BytesIO()
    locked.encrypt("password")
    locked.write(out)
    library.configure(ocr="none", exclusions=("*.log",))
    files = {
        "a.txt": ("common", "indexed"),
        "b.bin": (b"\0\1\2" * 99, "name only"),
        "c.pdf": (out.getvalue(), "needs a password"),
        "d.pdf": (scan("lease"), "no text"),
        "e.pdf": (b"%PDF-1.7 cut short", "damaged"),
    }
    indexed({name: content for name, (content, _) in files.items()} | {"f.log": "common"})
    write_files(tmp_path, {"files/g.txt": "common", "h.txt": "common"})
    states = {name: state for name, (_, state) in files.items()}
    assert {state: n for state, n in library.status().states.items() if n} == dict.fromkeys(
        states.values(), 1
    )
    assert all(found(library, f"name:{name}") == [name] for name in files)
    states |= {"f.log": "excluded", "g.txt": "waiting", "../h.txt": "outside", "i": "missing"}
    assert {name: library.why(folder / name).state for name in states} == states
    assert "*.log" in library.why(folder / "f.log").message
    assert "--ocr scans" in library.why(folder / "d.pdf").message
    assert "does not match" in library.why(folder / "a.txt", "zebra").message
    write_files(folder, {"a.txt": "zebra"})
    assert "has changed" in library.why(folder / "a.txt", "zebra").message


@linux_only
def test_a_scan_is_read_once_tesseract_appears(library, folder, install, watch, monkeypatch):
    monkeypatch.setattr(following, "_REVIEW_SECONDS", 0.2)
    write_files(folder, {"scan.pdf": scan("lease")})
    watch()
    [problem] = library.status().problems
    assert problem.state == "no text" and "install Tesseract" in problem.reason
    pages = install("echo lease")
    wait_for(library, "lease", ["scan.pdf"])

    (folder / "scan.pdf").rename(folder / "moved.pdf")
    library.rebuild()
    assert found(library, "lease") == ["moved.pdf"]
    assert pages.read_text() == "\n"


@linux_only
def test_ocr_comes_last_and_dies_with_the_indexer(library, folder, install, launch):
    pages = install("exec /bin/sleep 600")
    write_files(folder, {f"{number}.txt": "common" for number in range(50)})
    write_files(folder, {"scan.pdf": scan("lease")})
    indexer = launch("index")
    wait_until(pages.exists)
    assert len(found(library, "common")) == 50
    descendants = kill(indexer)
    wait_until(lambda: not any(map(is_running, descendants)))


@linux_only
@pytest.mark.parametrize("name", ["ocr-crash.pdf", "refused.pdf"])
def test_failed_ocr_keeps_the_other_text_and_is_not_repeated(indexed, install, spy, name):
    install("exit 1")
    library = indexed({name: scan("lease", then="common")})
    assert found(library, "common") == [name]
    assert library.status().problem_count == 1
    spy.take("opened")
    library.update()
    assert spy.take("opened") == []
    install("echo lease")
    library.retry()
    assert name in spy.take("parsed")
    assert found(library, "lease") == ([name] if name == "refused.pdf" else [])


@needs_tesseract
def test_pictures_are_read_on_request_and_forgotten_with_their_results(indexed, library, folder):
    indexed({"a/scan.pdf": scan("Walrus"), "b/photo.png": make_picture("Penguin")})
    assert found(library, "walrus OR penguin") == ["a/scan.pdf"]
    library.configure(ocr="all")
    library.update()
    assert found(library, "penguin") == ["b/photo.png"]
    assert holding(library.home.ocr, "walrus")
    library.forget(folder / "a")
    assert holding(library.home.config, "walrus") == []
    assert holding(library.home.ocr, "penguin")


@posix_only
def test_a_member_opens_as_a_read_only_copy_inside_our_folder(indexed):
    mail = make_mail("Re: a/b", "common", [("../../note.txt", b"common attached")])
    library = indexed({"pack.zip": make_zip({"m.eml": bytes(mail), "𝒳" * 70 + ".txt": "common"})})
    copies = [Path(library.file_of(hit)) for hit in library.search("common").hits]
    assert len(copies) == 3
    assert {copy.parent.parent for copy in copies} == {library.home.copies}
    assert {copy.stat().st_mode & 0o777 for copy in copies} == {0o400}
    assert {c.name: c.read_bytes() for c in copies}["note.txt"] == b"common attached"


def test_a_member_is_not_confused_with_one_that_took_its_place(indexed, folder):
    def mailbox(*subjects):
        separator = b"From a@example.com Tue Nov 14 23:13:20 2023\n"
        return b"".join(separator + bytes(make_mail(s, f"{s}\n>From me")) for s in subjects)

    library = indexed({"in.mbox": mailbox("lease", "holiday")})
    [hit], copies = library.search("lease").hits, library.home.copies
    write_files(folder, {"in.mbox": mailbox("lease", "holiday", "party")})
    assert b"lease" in Path(temporary_copy(hit, copies, has_changed=True)).read_bytes()
    write_files(folder, {"in.mbox": mailbox("holiday")})
    with pytest.raises(DeskfindError, match="has changed"):
        temporary_copy(hit, copies, has_changed=True)
    assert len(os.listdir(copies)) == 1
