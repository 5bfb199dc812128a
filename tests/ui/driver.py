"""Drives the real window by its labels, as a user would."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMenu, QWidget
from shiboken6 import isValid

from deskfind.ui.results.actions import dragged
from deskfind.ui.window import MainWindow

LEFT = Qt.MouseButton.LeftButton
NONE = Qt.KeyboardModifier.NoModifier


def until(condition, seconds=30):
    """Runs the event loop until the condition holds, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)  # Unlike Qt's own waits, this lets the other threads run.
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return value


def texts(block_list):
    """What a list of blocks says, row by row."""
    return [block.text for block in block_list.blocks]


class Driver:
    """A window on a library."""

    def __init__(self, library, size=(1220, 780)):
        self.library = library
        self.frame = MainWindow(library.home)
        self.frame.appear()
        self.window = self.frame.open(library)
        self.field, self.view = self.window.query.field, self.window.results.view
        if size:
            self.frame.resize(*size)
        self.frame.summon()
        QTest.qWaitForWindowActive(self.frame)
        self.settle()

    def close(self):
        """Quits, and returns the error that the window was showing, if any."""
        if not isValid(self.window):
            return ""
        error = "" if self.window.banner.isHidden() else self.window.banner.text.text()
        self.frame.quit()
        self.frame.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return error

    def error(self):
        """Waits for an error to be shown, dismisses it, and returns it."""
        until(self.window.banner.isVisible)
        self.click("Dismiss")
        return self.window.banner.text.text()

    def pick(self, path):
        """Answers the open file dialog."""
        dialog = self.dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def drop(self, path):
        data = dragged([str(path)])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(
                QPointF(9, 9), Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT, NONE
            )
            QApplication.sendEvent(self.window, event)
            assert event.dropAction() == Qt.DropAction.CopyAction
        self.settle()

    def settle(self):
        """Waits until the window has nothing left to ask or to show."""
        search, work = self.window.search, self.window.work
        QCoreApplication.processEvents()
        until(lambda: work.is_idle and not any(t.isActive() for t in search.findChildren(QTimer)))
        QCoreApplication.processEvents()

    def search(self, text):
        self.frame.summon()
        QCoreApplication.processEvents()
        self.field.insert(text)
        self.settle()
        return self.names()

    def press(self, *keys):
        """Presses each key, such as "Ctrl+L", wherever the focus is."""
        for key in keys:
            QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))
            self.settle()

    def names(self):
        rows = self.view.rows
        return [rows.index(number).data() for number in range(rows.rowCount())]

    def selected(self):
        return [hit.name for hit in self.window.results.hits()]

    def page(self, tab):
        """The preview, why or details page, brought to the front."""
        self.window.detail.show_tab(tab)
        self.settle()
        return self.window.detail.pages[tab]

    def control(self, name, kind=QWidget, within=None):
        """The visible control with that accessible name."""
        controls = (within or self.frame).findChildren(kind)
        found = [c for c in controls if c.isVisible() and c.accessibleName() == name]
        assert found, f"no {name!r} among {[c.accessibleName() for c in controls if c.isVisible()]}"
        return found[-1]

    def click(self, name, within=None):
        QTest.mouseClick(self.control(name, QAbstractButton, within), LEFT)
        self.settle()

    def click_block(self, block_list, start, x=80):
        """Clicks the first block whose text starts so."""
        number = [text.startswith(start) for text in texts(block_list)].index(True)
        self.click_row(block_list, number, x)

    def click_row(self, view, number, x=80, modifier=NONE):
        index = view.model().index(number, 0)
        view.scrollTo(index)
        point = QPoint(x, view.visualRect(index).center().y())
        QTest.mouseClick(view.viewport(), LEFT, modifier, point)
        self.settle()

    def menu(self):
        """The menu that is open."""
        return next(menu for menu in self.frame.findChildren(QMenu) if menu.isVisible())

    def choose(self, *labels):
        """Picks an entry of the open menu, by way of any submenus."""
        menu = top = self.menu()
        for label in labels:
            action = {a.text().split("\t")[0]: a for a in menu.actions()}[label]
            if submenu := next((m for m in top.findChildren(QMenu) if m.title() == label), None):
                submenu.aboutToShow.emit()
                menu = submenu
        top.close()
        action.trigger()
        self.settle()

    def dialog(self):
        """The newest dialog that is open."""
        return until(lambda: [d for d in self.frame.findChildren(QDialog) if d.isVisible()])[-1]
