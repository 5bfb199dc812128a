"""What the window holds. It only arranges the panes."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from deskfind import Library
from deskfind.errors import DamagedIndexError, QueryError
from deskfind.ui import menu
from deskfind.ui.commands import Commands
from deskfind.ui.desktop.drops import dropped_paths
from deskfind.ui.detail.pane import DETAILS, WHY, DetailPane
from deskfind.ui.dialogs import Dialogs, present
from deskfind.ui.filters.pane import FilterPane
from deskfind.ui.language import tr
from deskfind.ui.look.layouts import column, rule
from deskfind.ui.query.bar import QueryBar
from deskfind.ui.query.field import SearchField
from deskfind.ui.results.actions import Actions
from deskfind.ui.results.pane import ResultPane
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work, delay
from deskfind.ui.status.banner import Banner
from deskfind.ui.status.bar import StatusBar
from deskfind.ui.wording import usable_models

if TYPE_CHECKING:
    from deskfind.ui.welcome import Welcome

_START_MS = 150
_REST_MS = 4000


class Workspace(QWidget):
    """The search field above the filters, the results and the detail pane."""

    started = Signal()
    """The first rows have had their turn, so there is time for all else."""
    quit_asked = Signal()

    def __init__(
        self,
        window: QWidget,
        field: SearchField,
        library: Library,
        work: Work,
        search: Search,
        saved: QSettings,
    ) -> None:
        super().__init__(window)
        self.work, self.search = work, search
        self.indexing = indexing = Indexing(library, work)
        self.dialogs = dialogs = Dialogs(self, library, work, search, indexing)
        commands = Commands(
            dialogs.add_folder, dialogs.why_not_here, lambda: present(dialogs.problems)
        )
        self.status, self.banner = StatusBar(indexing, commands), Banner(library.home.log)
        actions = Actions(self, library, work, search, self.status.say)
        self.query = QueryBar(field, library, work, search)
        self.filters = FilterPane(library, work, search)
        self.results = ResultPane(search, indexing, actions, commands)
        self.detail = DetailPane(library, work, search, self.results, actions, commands)
        self._arrange(saved)
        menu.install(self)
        field.list_key.connect(self.results.view.take_key)
        self.results.view.typed.connect(self._type)
        work.failed.connect(self.report)
        search.refused.connect(self._report_refusal)
        search.answered.connect(self._choose_centre)
        indexing.changed.connect(search.refresh)
        indexing.changed.connect(self._drop_unusable_model)
        search.settled.connect(delay(self, _REST_MS, indexing.rest).start)
        self.started.connect(indexing.start)
        self._start = delay(self, _START_MS, self.started.emit)
        self._start.start()

    def report(self, error: BaseException) -> None:
        """Logs and shows an error, and has a damaged index repaired."""
        self.banner.report(error)
        if isinstance(error, DamagedIndexError):
            self.indexing.repair()

    def save_layout(self, saved: QSettings) -> None:
        """It holds sizes and a tab's name, and nothing of the user's files."""
        saved.setValue("panes", self.panes.saveState())
        saved.setValue("tab", self.detail.tab)

    def stop(self) -> None:
        """Ends all work."""
        self._start.stop()
        self.indexing.stop()
        self.work.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_paths(event)

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_paths(event):
            if os.path.isdir(path):
                self.indexing.add_folder(path)
            else:
                self.dialogs.why_not_here(path)

    @cached_property
    def welcome(self) -> "Welcome":
        """The first run's page."""
        from deskfind.ui.welcome import Welcome

        page = Welcome(self.windowIcon(), self.dialogs.add_folder, self.indexing.add_folder)
        self.centre.addWidget(page)
        return page

    def _arrange(self, saved: QSettings) -> None:
        self.setAcceptDrops(True)
        self.panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.panes.setAccessibleName(tr("Panes"))
        for index, pane in enumerate((self.filters, self.results, self.detail)):
            self.panes.addWidget(pane)
            self.panes.setStretchFactor(index, min(index, 1))
        self.centre = QStackedWidget()
        self.centre.addWidget(self.panes)
        rows = (self.query, self.banner, rule(), self.centre, rule(), self.status)
        self.setLayout(column(*rows, grow=self.centre))
        self.panes.setSizes([215, 500, 500])
        if isinstance(state := saved.value("panes"), QByteArray):
            self.panes.restoreState(state)
        if (tab := str(saved.value("tab"))) in (WHY, DETAILS):
            self.detail.tab = tab

    def _report_refusal(self, error: Exception) -> None:
        if not isinstance(error, QueryError):
            self.report(error)

    def _drop_unusable_model(self) -> None:
        if self.search.options.model not in (None, *usable_models(self.indexing.settings.meaning)):
            self.search.change(model=None)

    def _choose_centre(self) -> None:
        is_first_run = self.search.answer and not self.search.answer.settings.folders
        self.centre.setCurrentWidget(self.welcome if is_first_run else self.panes)

    def _type(self, event: QKeyEvent) -> None:
        self.query.field.setFocus()
        self.query.field.keyPressEvent(event)
