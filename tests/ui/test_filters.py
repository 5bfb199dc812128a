"""Browsing by pointing: the side pane, chips, sorting and saved searches."""

import os
from datetime import datetime

import pytest
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import write_files
from tests.ui.driver import LEFT, texts

FILES = {
    "Work/2019/old.txt": ("budget", 2019),
    "Work/plan.html": ("<p>budget plan</p>", 2023),
    "Home/big.txt": ("budget " + "filler " * 3000, 2024),
    "Home/list.csv": ("milk,eggs", 2025),
}


@pytest.fixture
def user(launch, library, folder, qtmodeltester):
    for name, (text, year) in FILES.items():
        write_files(folder, {name: text})
        os.utime(folder / name, (datetime(year, 6, 15).timestamp(),) * 2)
    library.update()
    driver = launch()
    qtmodeltester.check(driver.window.filters.list.model())
    return driver


def test_an_empty_query_lists_recent_files_and_other_orders_can_be_chosen(user):
    assert user.names() == ["list.csv", "big.txt", "plan.html", "old.txt"]
    user.click("Sort by: Newest first")
    user.choose("By name")
    assert user.names() == ["big.txt", "list.csv", "old.txt", "plan.html"]
    user.click("Sort by: By name")
    user.choose("Largest first")
    assert user.names() == ["big.txt", "plan.html", "list.csv", "old.txt"]


def test_counts_follow_the_query_and_chips_remove_filters(user):
    side = user.window.filters.list
    assert {"Text, 2 files", "Spreadsheets, 1 file", "Home, 2 files"} <= set(texts(side))
    user.search("budget")
    assert {"Text, 2 files", "Home, 1 file", "10 to 100 KB, 1 file"} <= set(texts(side))
    user.click_block(side, "Web pages")
    assert user.names() == ["plan.html"]
    user.click_block(side, "Text")
    user.click_block(side, "Under 10 KB")
    assert sorted(user.names()) == ["old.txt", "plan.html"]
    assert "Text, 1 file, chosen" in texts(side)
    user.click("Remove Web pages")
    assert user.names() == ["old.txt"]
    user.press("Esc")
    assert len(user.names()) == 1
    user.press("Esc")
    assert len(user.names()) == 4


def test_the_folder_tree_by_mouse_and_by_keyboard(user):
    side = user.window.filters.list
    user.click_block(side, "Work", x=36)
    assert "2019, 1 file" in texts(side)
    assert len(user.names()) == 4
    user.click_block(side, "2019", x=100)
    assert user.names() == ["old.txt"]
    side.setFocus()
    user.press("Home", "Down", "Down", "Return")
    assert user.names() == ["list.csv", "big.txt"]
    user.press("Down", "Left")
    assert not any(text.startswith("2019") for text in texts(side))


def test_the_histogram_goes_from_years_to_months(user):
    bars = user.window.filters.histogram
    assert [(bar.value, bar.count) for bar in bars.counts[-3:]] == [
        (y, 1) for y in ("2023", "2024", "2025")
    ]
    QTest.mouseClick(bars, LEFT, pos=bars.column(4).center().toPoint())
    user.settle()
    assert user.names() == ["plan.html"]
    assert [bar.count for bar in bars.counts] == [0] * 5 + [1] + [0] * 6
    bars.setFocus()
    user.press("Right")
    assert bars.accessibleDescription() == "Jun 2023: 1"
    user.press("Space")
    user.click("Remove Jun 2023")
    assert len(user.names()) == 4


def test_a_saved_search_keeps_its_filters(user):
    side = user.window.filters.list
    user.search("budget")
    user.click_block(side, "Work", x=100)
    user.press("Ctrl+S")
    user.control("Name").setText("<b>Money</b>")
    user.click("Save")
    user.click("Clear")
    user.click("Remove Work")
    user.click_block(side, "<b>Money</b>")
    assert (user.field.text(), sorted(user.names())) == ("budget", ["old.txt", "plan.html"])
    point = side.visualRect(side.model().index(1)).center()
    menu_event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, side.mapToGlobal(point))
    QApplication.sendEvent(side.viewport(), menu_event)
    user.choose("Delete this saved search")
    assert texts(side)[0] == "Folders"
