"""The main window, which only arranges the panes."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from deskfind import Library
from deskfind.errors import DamagedIndexError, QueryError
from deskfind.ui import menu
from deskfind.ui.commands import Commands
from deskfind.ui.desktop.drops import dropped_paths
from deskfind.ui.detail.pane import DETAILS, WHY, DetailPane
from deskfind.ui.dialogs import Dialogs, present
from deskfind.ui.filters.pane import FilterPane
from deskfind.ui.look.focus import order_tabbing
from deskfind.ui.look.layouts import column, rule
from deskfind.ui.query.bar import QueryBar
from deskfind.ui.resources import resource
from deskfind.ui.results.actions import Actions
from deskfind.ui.results.pane import ResultPane
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work, delay
from deskfind.ui.status.banner import Banner
from deskfind.ui.status.bar import StatusBar
from deskfind.ui.wording import tr

if TYPE_CHECKING:
    from deskfind.ui.desktop.tray import Tray
    from deskfind.ui.welcome import Welcome

_START_MS = 150


class MainWindow(QWidget):
    """It leaves the library open: whoever made that closes it after `finished`."""

    started = Signal()
    """The window is up, so there is time for what it can open without."""
    finished = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.work = work = Work(self)
        self.indexing = indexing = Indexing(library, work)
        self.search = search = Search(library, work)
        self.dialogs = dialogs = Dialogs(self, library, work, search, indexing)
        commands = Commands(
            dialogs.add_folder, dialogs.why_not_here, lambda: present(dialogs.problems)
        )
        self.status, self.banner = StatusBar(indexing, commands), Banner(library.home.log)
        actions = Actions(self, library, work, search, self.status.say)
        self.query = QueryBar(library, work, search)
        self.filters = FilterPane(library, work, search)
        self.results = ResultPane(search, indexing, actions, commands)
        self.detail = DetailPane(library, work, search, self.results, actions, commands)
        self._layout = QSettings(
            str(library.home.config / "window.ini"), QSettings.Format.IniFormat
        )
        self._tray: Tray | None = None
        self._is_quitting = False
        self._arrange()
        menu.install(self)
        self.query.field.list_key.connect(self.results.view.take_key)
        self.results.view.typed.connect(self._type)
        work.failed.connect(self.report)
        search.refused.connect(self._report_refusal)
        search.answered.connect(self._choose_centre)
        indexing.changed.connect(search.refresh)
        indexing.changed.connect(self._follow_tray)
        search.change()
        self.started.connect(indexing.start)
        self._start = delay(self, _START_MS, self.started.emit)
        self._start.start()

    def report(self, error: BaseException) -> None:
        """Logs and shows an error, and has a damaged index repaired."""
        self.banner.report(error)
        if isinstance(error, DamagedIndexError):
            self.indexing.repair()

    def summon(self) -> None:
        """Comes to the front, ready for a new search."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        present(self)
        self.query.focus()

    def quit(self) -> None:
        """Closes for good, tray or no tray."""
        self._is_quitting = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._layout.setValue("geometry", self.saveGeometry())
        self._layout.setValue("panes", self.panes.saveState())
        self._layout.setValue("tab", self.detail.tab)
        self._layout.sync()
        for child in self.children():
            if isinstance(child, QWidget) and child.isWindow():
                child.close()
        stays = self._tray and self._tray.isVisible() and self._tray.isSystemTrayAvailable()
        if self._is_quitting or not stays:
            self._start.stop()
            self.indexing.stop()
            self.work.close()
            self.finished.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_paths(event)

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_paths(event):
            if os.path.isdir(path):
                self.indexing.add_folder(path)
            else:
                self.dialogs.why_not_here(path)

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabbing(self)
        return super().focusNextPrevChild(forward)

    @cached_property
    def welcome(self) -> "Welcome":
        """The first run's page."""
        from deskfind.ui.welcome import Welcome

        page = Welcome(self.windowIcon(), self.dialogs.add_folder, self.indexing.add_folder)
        self.centre.addWidget(page)
        return page

    def _arrange(self) -> None:
        self.setWindowTitle("deskfind")
        self.setWindowIcon(QIcon(str(resource("deskfind.svg"))))
        self.setAcceptDrops(True)
        self.panes, self.centre = (
            QSplitter(handleWidth=1, childrenCollapsible=False),
            QStackedWidget(),
        )
        self.panes.setAccessibleName(tr("Panes"))
        for index, pane in enumerate((self.filters, self.results, self.detail)):
            self.panes.addWidget(pane)
            self.panes.setStretchFactor(index, min(index, 1))
        self.centre.addWidget(self.panes)
        rows = (self.query, self.banner, rule(), self.centre, rule(), self.status)
        self.setLayout(column(*rows, grow=self.centre))
        self.resize(self.screen().availableSize().boundedTo(QSize(1220, 780)))
        self.panes.setSizes([215, 500, 500])
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("panes", self.panes.restoreState),
        ):
            if isinstance(state := self._layout.value(key), QByteArray):
                restore(state)
        if (tab := str(self._layout.value("tab"))) in (WHY, DETAILS):
            self.detail.tab = tab
        self.query.field.setFocus()

    def _report_refusal(self, error: Exception) -> None:
        if not isinstance(error, QueryError):
            self.report(error)

    def _choose_centre(self) -> None:
        is_first_run = self.search.answer and not self.search.answer.settings.folders
        self.centre.setCurrentWidget(self.welcome if is_first_run else self.panes)

    def _type(self, event: QKeyEvent) -> None:
        self.query.field.setFocus()
        self.query.field.keyPressEvent(event)

    def _follow_tray(self) -> None:
        if self.indexing.settings.tray and self._tray is None:
            from deskfind.ui.desktop.tray import Tray

            self._tray = Tray(self, self.summon, self.quit)
        if self._tray:
            self._tray.setVisible(self.indexing.settings.tray)
