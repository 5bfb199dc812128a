"""The settings, the status bar, and what happens when things go wrong."""

import shlex
import sys

import pytest
from PySide6.QtCore import Qt

from deskfind.indexer.handover import Progress
from deskfind.ui.status.bar import progress_text
from tests.support import write_files
from tests.ui.driver import texts, until

FILES = {"a.txt": "pear Häuser", "b.log": "pear log"}


def test_a_dropped_folder_is_added_and_can_be_removed(launch, tmp_path):
    write_files(tmp_path / "papers", FILES)
    user = launch()
    user.drop(tmp_path / "papers")
    until(lambda: len(user.names()) == 2)
    user.press("Ctrl+,")
    user.click("Remove")
    user.click("Remove", user.dialog())
    until(user.window.welcome.isVisible)
    assert user.library.search("pear").total == 0


def test_exclusions_languages_ocr_and_rebuilding(show):
    user = show(FILES)
    user.search("pear")
    user.press("Ctrl+,")
    user.control("Exclusions").insertPlainText("*.log")
    user.click("Apply")
    until(lambda: user.names() == ["a.txt"])
    user.click("Reading")
    languages = user.control("Languages")
    languages.findItems("German", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    user.click("OCR: Scanned PDFs")
    user.choose("Off")
    settings, before = user.library.settings, user.library.snapshot()
    assert (settings.languages, settings.ocr) == (("english", "german"), "none")
    user.click("Rebuild")
    user.click("Rebuild", user.dialog())
    assert user.library.snapshot() is not before
    user.click("Done")
    assert user.search("Haus ") == ["a.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="would write to the real home folder")
def test_the_menu_and_login_entries_are_added_and_removed(show, desktop):
    user = show(FILES)
    user.window.dialogs.open_settings("desktop")
    for switch, folder in (
        ("Start at login", "config/autostart"),
        ("Show in the application menu", "share/applications"),
    ):
        entry = desktop.folder / folder / "deskfind.desktop"
        user.click(switch)
        values = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
        home = f"DESKFIND_HOME={user.library.home.folder}"
        assert shlex.split(values["Exec"])[1:6] == [home, sys.executable, "-P", "-m", "deskfind"]
        user.click(switch)
        assert not entry.exists()


def test_closing_quits_unless_there_is_a_tray_to_stay_in(show, qtbot, monkeypatch):
    user = show(FILES)
    user.window.dialogs.open_settings("desktop")
    user.click("Stay in the tray")
    monkeypatch.setattr("deskfind.ui.desktop.tray.Tray.isSystemTrayAvailable", lambda _: True)
    with qtbot.assertNotEmitted(user.frame.finished):
        user.frame.close()
    assert len(user.search("pear")) == 2
    monkeypatch.setattr("deskfind.ui.desktop.tray.Tray.isSystemTrayAvailable", lambda _: False)
    with qtbot.waitSignal(user.frame.finished):
        user.frame.close()


def test_problems_have_reasons_and_retry(show, folder):
    user = show({"broken.pdf": b"%PDF-1.4 cut short"})
    until(user.window.status.problems.isVisible)
    user.click("1 problem")
    reason = user.library.status().problems[0].reason
    assert texts(user.window.dialogs.problems.list) == [f"files/broken.pdf, damaged, {reason}"]
    (folder / "broken.pdf").unlink()
    user.click("Retry")
    until(lambda: texts(user.window.dialogs.problems.list) == ["Every file has been read."])


def test_pause_and_resume(show, folder):
    user = show(FILES)
    until(lambda: user.window.indexing.progress.writer)
    user.window.status.pause.click()
    until(lambda: user.window.status.text.text().startswith("Indexing is paused"))
    user.search("quince")
    (folder / "c.txt").write_text("quince")
    user.click("Resume")
    until(lambda: user.names() == ["c.txt"])


def test_progress_in_words():
    assert progress_text(Progress()) == ""
    reading = Progress("reading", 1200, 78000, 130)
    assert progress_text(reading) == "Indexing  ·  1,200 of 78,000  ·  about 2 min left"


def test_broken_settings_are_reported_and_kept(launch, indexed):
    settings = indexed(FILES).home.settings
    good = settings.read_bytes()
    settings.write_text("{oops")
    user = launch()
    until(lambda: user.window.indexing.trouble)
    assert "cannot be read" in user.error()
    assert "cannot be read" in user.library.home.log.read_text()
    assert settings.read_text() == "{oops"
    settings.write_bytes(good)
    user.click("Try again")
    assert len(user.names()) == 2


def test_a_damaged_index_is_repaired(launch, indexed):
    for segment in indexed(FILES).home.segments.glob("*.segment"):
        segment.write_bytes(bytes(100))
    user = launch()
    until(lambda: len(user.names()) == 2)
    assert "damaged" in user.error()


def test_the_keyboard_turns_the_pages_of_the_settings(show):
    user = show(FILES)
    user.press("Ctrl+,")
    pages = user.dialog().pages
    until(user.dialog().isActiveWindow)
    user.press("Ctrl+Tab")
    until(pages["reading"].isVisible)
