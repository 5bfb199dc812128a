"""The window as a whole, and as a process."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLabel, QWidget

from deskfind.ui import wording
from deskfind.ui.desktop.requirements import advice
from deskfind.ui.dialogs import present
from deskfind.ui.look import theme
from tests.support import wait_until, write_files
from tests.ui.driver import until

FILES = {"a.txt": "pear pear", "b.txt": "pear plum"}


def test_every_control_has_a_name_and_every_label_is_plain(show):
    user = show(FILES)
    user.search("pear")
    for tab in ("why", "details", "preview"):
        user.page(tab)
    for name in ("settings", "missing", "problems", "quality"):
        present(getattr(user.window.dialogs, name))
    user.settle()
    for widget in user.frame.findChildren(QWidget):
        takes_focus = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if takes_focus and not isinstance(widget.parent(), QAbstractItemView):
            assert widget.accessibleName(), widget
        if isinstance(widget, QLabel):
            assert widget.textFormat() == Qt.TextFormat.PlainText


def test_tab_goes_through_the_panes_in_order(show):
    user = show(FILES)
    user.search("pear")
    names = []
    while not (names and user.field.hasFocus()):
        user.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    order = ["Menu", "Filters", "Dates", "Results", "Open", "Preview", "Text", "Grade", "Search"]
    assert [name for name in names if name in order] == order


def test_it_fits_900_by_600_and_remembers_its_layout(show, launch):
    user = show(FILES)
    user.search("pear")
    user.page("why").tune.click()
    user.settle()
    needed = user.frame.minimumSizeHint()
    assert needed.width() <= 900
    assert needed.height() <= 600
    user.frame.resize(needed.width() + 60, 600)
    user.window.panes.setSizes([230, 330, 330])
    user.settle()
    side = user.window.panes.sizes()[0]
    user.close()
    again = launch(size=(needed.width() + 60, 600))
    assert (again.window.detail.tab, again.window.panes.sizes()[0]) == ("why", side)
    assert "files" not in (again.library.home.config / "window.ini").read_text()


def test_it_follows_the_system_theme(show, styled):
    user = show(FILES)
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        styled.styleHints().colorSchemeChanged.emit(scheme)
        user.settle()
        assert user.view.grab().toImage().pixelColor(2, 300).name() == colours.surface


def test_paths_are_shown_from_their_indexed_folder():
    home = Path.home()
    paper, roots = str(home / "a" / "docs" / "x.txt"), [str(home / "a" / "docs")]
    assert wording.short_path(paper, roots) == os.path.join("docs", "x.txt")
    twins = [*roots, str(home / "b" / "docs")]
    assert wording.short_path(paper, twins) == os.path.join("~", "a", "docs", "x.txt")


def test_a_missing_library_is_named_with_its_package():
    said = advice("libEGL.so.1: cannot open shared object file: No such file or directory")
    assert re.search(r"apt install .*libegl1", said)


def test_without_a_screen_it_says_so_and_does_not_abort(library):
    environment = os.environ | {"QT_QPA_PLATFORM": "none-such"}
    done = subprocess.run([sys.executable, "-m", "deskfind"], env=environment, capture_output=True)
    assert done.returncode == 2
    assert b"deskfind" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_the_process_indexes_is_single_and_survives_being_killed(library, folder):
    def start():
        command = [sys.executable, "-m", "deskfind"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def indexer_of(process):
        wait_until(
            lambda: (
                library.progress().writer in {c.pid for c in psutil.Process(process.pid).children()}
            )
        )
        return psutil.Process(library.progress().writer)

    write_files(folder, FILES)
    with start() as first:
        try:
            indexer_of(first)
            wait_until(lambda: library.search("pear").total == 2)
            with start() as second:
                assert second.wait(20) == 0
            assert first.poll() is None
        finally:
            first.kill()
    with start() as third:
        try:
            indexer = indexer_of(third)
        finally:
            third.send_signal(signal.SIGTERM)
        assert third.wait(20) == 0
        assert b"Traceback" not in third.stdout.read()
    assert not indexer.is_running()


def test_a_second_launch_summons_the_window(show, library):
    from deskfind.ui.desktop.instance import Instance

    user = show(FILES)
    instance = Instance(library.home)
    assert instance.claim()
    instance.listen(user.frame.summon)
    user.frame.hide()
    with subprocess.Popen([sys.executable, "-m", "deskfind"]) as second:
        until(user.frame.isVisible)
    instance.release()
    assert second.returncode == 0


def test_an_unexpected_error_is_logged_and_shown_and_the_window_goes_on(show):
    user = show(FILES)
    user.window.work.chore(lambda: 1 / 0)
    assert "ZeroDivisionError" in user.error()
    assert "Traceback" in user.library.home.log.read_text()
    assert user.search("plum") == ["b.txt"]
