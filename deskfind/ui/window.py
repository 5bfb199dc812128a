"""The window's frame. It imports no engine, so it is up and taking keys while that loads."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEventLoop, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QIcon, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskfind.storage.home import Home
from deskfind.ui.look.keys import order_tabbing
from deskfind.ui.look.layouts import column
from deskfind.ui.query.field import FIELD_MARGINS, SearchField
from deskfind.ui.resources import resource

if TYPE_CHECKING:
    from deskfind import Library
    from deskfind.ui.desktop.tray import Tray
    from deskfind.ui.workspace import Workspace

_USUAL_SIZE = QSize(1220, 780)
_PAINT_PATIENCE_MS = 200


class MainWindow(QWidget):
    """Only the search field, until `open` puts the panes around it."""

    finished = Signal()
    """It has closed for good. The library is left open, for whoever made that to close."""
    _painted = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._saved = QSettings(str(home.config / "window.ini"), QSettings.Format.IniFormat)
        self._tray: Tray | None = None
        self._is_quitting = False
        self.setWindowTitle("deskfind")
        self.setWindowIcon(QIcon(str(resource("deskfind.svg"))))
        self.resize(self.screen().availableSize().boundedTo(_USUAL_SIZE))
        if isinstance(geometry := self._saved.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._field = SearchField()
        self._column = column(self._field, None, margins=FIELD_MARGINS)
        self.setLayout(self._column)

    def appear(self) -> None:
        """Returns once it has been painted. What is typed from now on waits for `open`."""
        loop = QEventLoop()
        self._painted.connect(loop.quit)
        QTimer.singleShot(_PAINT_PATIENCE_MS, loop, loop.quit)
        self.show()
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def open(self, library: "Library") -> "Workspace":
        """Fills the window."""
        from deskfind.ui.state.search import Search
        from deskfind.ui.state.work import Work

        work = Work(self)
        search = Search(library, work)
        search.change()  # The first rows are found while the panes are imported and built.
        from deskfind.ui.workspace import Workspace

        self._workspace = Workspace(self, self._field, library, work, search, self._saved)
        self._workspace.quit_asked.connect(self.quit)
        self._workspace.indexing.changed.connect(self._follow_tray)
        self._column.takeAt(0)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._workspace)
        self._workspace.show()
        self._field.setFocus()
        return self._workspace

    def summon(self) -> None:
        """Comes to the front, ready for a new search."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self._workspace.query.focus()

    def quit(self) -> None:
        """Closes for good, tray or no tray."""
        self._is_quitting = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._saved.setValue("geometry", self.saveGeometry())
        self._workspace.save_layout(self._saved)
        self._saved.sync()
        for child in self.children():
            if isinstance(child, QWidget) and child.isWindow():
                child.close()
        stays = self._tray and self._tray.isVisible() and self._tray.isSystemTrayAvailable()
        if self._is_quitting or not stays:
            self._workspace.stop()
            self.finished.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted.emit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabbing(self)
        return super().focusNextPrevChild(forward)

    def _follow_tray(self) -> None:
        is_wanted = self._workspace.indexing.settings.tray
        if is_wanted and self._tray is None:
            from deskfind.ui.desktop.tray import Tray

            self._tray = Tray(self, self.summon, self.quit)
        if self._tray:
            self._tray.setVisible(is_wanted)
