"""Fixtures for a real library on a real folder."""

import os

import pytest

from deskfind import Library
from tests.support import write_files

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture
def library(tmp_path, monkeypatch):
    """A library on a fresh home, which child processes find too."""
    monkeypatch.setenv("DESKFIND_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    with Library() as opened:
        yield opened


@pytest.fixture
def folder(tmp_path, library):
    """An empty folder that the library indexes."""
    path = tmp_path.resolve() / "files"
    path.mkdir()
    library.add_folder(path)
    return path


@pytest.fixture
def indexed(library, folder):
    """Writes files into the folder, updates the library, and returns it."""

    def index(files):
        write_files(folder, files)
        library.update()
        return library

    return index
