"""The list of hits, its keys, and what can be done with a hit."""

import csv
import json
import os
import stat
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deskfind.ui.desktop.opening import path_of
from deskfind.ui.results.actions import dragged
from tests.extract.samples import make_zip
from tests.ui.driver import texts, until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux desktop")
FILES = {"a.txt": "pear pear pear", "b.txt": "pear and plum", "c.txt": "quince"}


def test_enter_acts_on_the_text_now_in_the_field(show, desktop, folder):
    user = show(FILES)
    user.search("pear")
    user.field.selectAll()
    QTest.keyClicks(user.field, "quince")
    QTest.keyClick(user.field, Qt.Key.Key_Return)
    assert until(lambda: desktop.opened) == [str(folder / "c.txt")]
    user.field.selectAll()
    QTest.keyClicks(user.field, "pear")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(user.field, key)
    assert until(lambda: desktop.opened[1:]) == [str(folder / "b.txt")]


def test_the_keys(show, desktop, folder):
    user = show(FILES)
    user.search("pear")
    assert user.selected() == ["a.txt"]
    user.press("Down", "Ctrl+C")
    assert user.field.hasFocus()
    assert QApplication.clipboard().text() == str(folder / "b.txt")
    user.view.setFocus()
    user.press("Home")
    assert user.selected() == ["a.txt"]
    user.press("S")
    assert user.field.text().lower() == "pears"
    user.view.setFocus()
    user.press("Ctrl+L")
    assert user.field.selectedText().lower() == "pears"
    user.press("Ctrl+Return")
    assert f"array:string:{(folder / 'a.txt').as_uri()}" in desktop.arguments_of("dbus-send")


@linux_only
def test_without_a_file_manager_service_the_folder_is_opened(show, desktop, folder):
    desktop.install("dbus-send", status=1)
    show(FILES).click("Show in folder")
    assert desktop.opened == [str(folder)]


def test_rows_are_fetched_as_they_are_seen_and_an_update_keeps_the_place(show, folder):
    user = show({f"{n:04}.txt": f"common {n} " + "pad " * (n // 10) for n in range(1500)})
    user.search("common")
    rows, bar = user.view.rows, user.view.verticalScrollBar()
    assert rows.rowCount() == 1500
    assert rows.row(100) is None
    user.view.setFocus()
    user.press("End")
    assert user.selected() == ["1499.txt"]
    assert rows.row(700) is None
    user.click_row(user.view, 700)
    top = user.view.visualRect(rows.index(700)).top()

    (folder / "best.txt").write_text("common common")
    until(lambda: rows.rowCount() == 1501)
    assert user.selected() == ["0700.txt"]
    assert user.view.visualRect(rows.index(701)).top() == top
    user.search("pad")
    assert (bar.value(), user.view.currentIndex().row()) == (0, 0)


def test_copies_fold_into_a_row_that_lists_them_and_exports_keep_them(show, tmp_path):
    user = show({"one/=sum.txt": "=pear()", "two/=sum.txt": "=pear()", "c.txt": "a pear"})
    assert sorted(user.search("pear")) == ["=sum.txt", "c.txt"]
    assert user.window.results.count.text() == "3 files"
    row = user.names().index("=sum.txt")
    user.click_row(user.view, row)
    assert "=sum.txt, files/two" in texts(user.page("details"))

    user.click("Export all hits")
    user.choose("Export all hits as CSV…")
    user.pick(tmp_path / "out")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        assert sorted(r["snippet"] for r in csv.DictReader(file)) == ["'=pear()"] * 2 + ["a pear"]


def test_the_boolean_export_lists_what_could_not_be_searched(show, tmp_path, folder):
    user = show({**FILES, "broken.pdf": b"%PDF-1.4 cut short"})
    user.search("pear")
    user.click("Ranking: Standard")
    user.choose("Boolean")
    user.press("Ctrl+Shift+E")
    user.choose("Export all hits as JSON…")
    user.pick(tmp_path / "review.json")
    review = json.loads((tmp_path / "review.json").read_text())
    assert (review["reading"], review["total"]) == ("“pear”", 2)
    assert [problem["path"] for problem in review["unsearchable"]] == [str(folder / "broken.pdf")]


def test_a_member_opens_as_a_read_only_copy(show, desktop):
    user = show({"box.zip": make_zip({"inner/lease.txt": "the lease"})})
    user.search("lease")
    assert user.window.detail.folder.text() == f"files{os.sep}box.zip › inner"
    assert user.names() == ["lease.txt"]
    user.click("Open")
    copy = Path(desktop.opened[0])
    assert (copy.name, copy.read_text()) == ("lease.txt", "the lease")
    assert not copy.stat().st_mode & stat.S_IWUSR


@linux_only
@pytest.mark.parametrize("name", ["run.sh", "notes.txt", "app.desktop"])
def test_a_script_opens_in_the_editor_and_is_not_run(show, desktop, folder, name):
    user = show({name: "#!/bin/sh\necho pear\n"})
    (folder / name).chmod(0o755)
    user.press("Return")
    assert desktop.arguments_of("editor") == ["--new", str(folder / name)]
    assert desktop.opened == []


def test_a_binary_program_is_not_opened(show, desktop):
    user = show({"report.pdf": b"\x7fELF\0\0\0\0"})
    user.press("Return")
    assert "could run as a program" in user.error()
    assert desktop.opened == []


@linux_only
def test_open_with(show, desktop, folder):
    user = show({"$(x) %f.txt": "pear"})
    user.press("Ctrl+J")
    user.choose("Open with", "Ed && Co")
    assert desktop.arguments_of("editor") == ["--new", str(folder / "$(x) %f.txt")]


@linux_only
def test_a_name_that_is_not_utf8_is_shown_opened_and_dragged(show, desktop, folder):
    name = os.fsdecode(b"caf\xe9\n<b>menu.txt")
    user = show({name: "pear"})
    assert user.search("menu") == ["caf��� <b>menu.txt"]
    assert "&lt;b>menu" in user.view.rows.index(0).data(Qt.ItemDataRole.ToolTipRole)
    user.press("Return")
    assert desktop.arguments_of("xdg-open") == [str(folder / name)]
    data = dragged([str(folder / name)])
    assert list(map(path_of, data.urls())) == [str(folder / name)]
