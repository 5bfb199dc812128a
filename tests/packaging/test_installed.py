"""Uses installed copies of deskfind from outside the checkout, as their users would.

DESKFIND_INSTALLED lists the programs to try, separated as in PATH.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from deskfind import __version__
from deskfind.extract import ocr
from tests.extract.samples import make_7z, make_docx, make_pdf, make_picture, paragraph
from tests.support import shared, wait_until, write_files

PROGRAMS = list(filter(None, os.environ.get("DESKFIND_INSTALLED", "").split(os.pathsep)))

pytestmark = pytest.mark.skipif(not PROGRAMS, reason="needs DESKFIND_INSTALLED; see .ci/run")


class Installed:
    """One copy of the program, with an empty home and an empty folder to index."""

    def __init__(self, program, scratch):
        self.program, self.folder = os.path.abspath(program), scratch / "files"
        self.folder.mkdir()
        ours = ("PYTHON", "QT_", "LD_LIBRARY_PATH", "WAYLAND")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.environment["DESKFIND_HOME"] = str(scratch / "home")
        self.options = {"cwd": scratch, "env": self.environment, "encoding": "utf-8"}

    def run(self, *arguments):
        command = [self.program, *arguments]
        done = subprocess.run(command, capture_output=True, timeout=600, **self.options)
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    def index(self, files, *options):
        write_files(self.folder, files)
        self.run("index", *options, self.folder)

    def names(self, *query):
        hits = json.loads(self.run("search", "--json", "--limit", "0", *query))["hits"]
        return [Path(hit["path"]).name for hit in hits]


@pytest.fixture(params=PROGRAMS)
def installed(request, tmp_path):
    return Installed(request.param, tmp_path)


@pytest.fixture
def xdotool(installed):
    """Gives the program a screen of its own, and returns the means to look at it and type."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")

    def run(*arguments):
        return subprocess.run(["xdotool", *arguments], capture_output=True, **installed.options)

    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        installed.environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        yield lambda *arguments: run(*arguments).stdout.split()
        server.terminate()


def test_it_indexes_searches_and_explains(installed):
    assert __version__ in installed.run("--version")
    files = {
        "a.html": "<p>The leases end in May.",
        "b.pdf": make_pdf(["A lease"]),
        "c.docx": make_docx(paragraph("Leasing")),
        "d.7z": make_7z({"inner.txt": "leased"}),
        "e.txt": "Nothing of the kind.",
    }
    installed.index(files)
    assert sorted(installed.names("lease")) == ["a.html", "b.pdf", "c.docx", "d.7z"]
    assert "lease" in installed.run("why", installed.folder / "b.pdf", "lease")


@pytest.mark.skipif(not ocr.available(), reason="needs Tesseract")
def test_it_reads_real_files_of_every_format(installed):
    data = shared("formats")
    with (data / "expected.tsv").open(encoding="utf-8", newline="") as table:
        phrases = {row["file"]: row["phrase"] for row in csv.DictReader(table, delimiter="\t")}
    installed.run("index", "--ocr", "all", data / "files")
    of_each_format = {Path(name).suffix: name for name in phrases}.values()
    assert of_each_format
    assert [n for n in of_each_format if n not in installed.names(f'"{phrases[n]}"')] == []


def test_it_searches_by_meaning(installed, library):
    if not (os.environ.get("CI") or library.meaning_download().is_present):
        pytest.skip("needs the meaning model; set CI=true to download it")
    files = {"a.txt": "The vehicle has an ignition failure.", "b.txt": "Bake a cake."}
    installed.index(files, "--meaning")
    assert installed.names("car won't start") == ["a.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a stand-in for Tesseract")
@pytest.mark.parametrize("library_path", [{}, {"LD_LIBRARY_PATH": "/opt/mine"}])
def test_other_programs_get_the_users_own_library_paths(installed, tmp_path, library_path):
    seen = tmp_path / "seen"
    script = f'#!/bin/sh\necho "$LD_LIBRARY_PATH$QT_PLUGIN_PATH" > "{seen}"\necho\necho eng\n'
    write_files(tmp_path, {"bin/tesseract": script})
    (tmp_path / "bin/tesseract").chmod(0o700)
    installed.environment.update(library_path, PATH=str(tmp_path / "bin"))
    installed.index({"scan.png": make_picture("Walrus")}, "--ocr", "all")
    assert seen.read_text().split() == list(library_path.values())


def test_the_window_opens_follows_files_and_shows_its_help(installed, xdotool, tmp_path):
    def shown(title):
        return wait_until(lambda: xdotool("search", "--onlyvisible", "--name", title), 60)[0]

    installed.index({"a.txt": "The lease ends in May."})
    with subprocess.Popen([installed.program], **installed.options) as process:
        try:
            window = shown("^deskfind$")
            write_files(installed.folder, {"b.txt": "A walrus."})
            wait_until(lambda: installed.names("walrus") == ["b.txt"], 60)
            xdotool("windowfocus", "--sync", window, "type", "lease")
            xdotool("key", "F1")
            assert shown("^Help") != window
        finally:
            process.terminate()
    assert process.returncode == 0
    assert not list((tmp_path / "home").rglob("errors.log"))
