"""A real window on a real index, on a desktop of stand-in programs."""

import os
import sys

import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from deskfind.ui.desktop.opening import path_of
from deskfind.ui.look import theme
from tests.ui.driver import Driver, until

OFFSCREEN_LIMITS = ("This plugin does not support .*", ".*::systemTrayWindowChanged.*")
"""What Qt says of the platform that the tests run on, and not of deskfind."""


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.qt_log_ignore(*OFFSCREEN_LIMITS, extend=True))


class Desktop(QObject):
    """Records what is handed to other applications, and starts none of the machine's own."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.opened = folder, []
        (folder / "bin").mkdir(parents=True)
        for name in ("xdg-open", "dbus-send", "editor"):
            self.install(name)
        menu = folder / "share/applications"
        menu.mkdir(parents=True)
        (menu / "editor.desktop").write_text(
            "[Desktop Entry]\nName=Ed & Co\nExec=editor --new %F\n"
        )
        (menu / "mimeinfo.cache").write_text("[MIME Cache]\ntext/plain=editor.desktop;\n")

    def install(self, name, status=0):
        program, log = self.folder / "bin" / name, self.folder / name
        program.write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" >> "{log}"\nexit {status}\n')
        program.chmod(0o755)

    def arguments_of(self, name):
        """Waits for a program to have been run."""
        if sys.platform != "linux":
            pytest.skip("needs the stand-ins for a Linux desktop")
        log = self.folder / name
        content = until(lambda: log.exists() and log.read_bytes())
        return list(map(os.fsdecode, content.split(b"\0")[:-1]))

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(path_of(url))


@pytest.fixture
def desktop(qapp, tmp_path, monkeypatch):
    made = Desktop(tmp_path / "desktop")
    monkeypatch.setenv("PATH", f"{made.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
    for name, folder in (("DATA", "share"), ("CONFIG", "config")):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(made.folder / folder))
        monkeypatch.setenv(f"XDG_{name}_DIRS", str(made.folder / folder))
    QDesktopServices.setUrlHandler("file", made, "open")
    yield made
    QDesktopServices.unsetUrlHandler("file")


@pytest.fixture(scope="session")
def styled(qapp):
    theme.follow_system(qapp)
    return qapp


@pytest.fixture
def launch(styled, qtbot, desktop, library):
    """Opens the window. An error that the test has not dismissed fails it."""
    drivers = []

    def open_window(**options):
        drivers.append(Driver(library, **options))
        return drivers[-1]

    yield open_window
    errors = [driver.close() for driver in drivers]
    assert not any(errors)


@pytest.fixture
def show(launch, indexed):
    """Indexes some files, and opens the window on them."""

    def index_and_launch(files):
        indexed(files)
        return launch()

    return index_and_launch
