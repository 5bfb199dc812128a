"""The settings, as four pages."""

from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from deskfind import Library
from deskfind.ui.desktop.drops import dropped_paths
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Look
from deskfind.ui.look.dialogs import Dialog
from deskfind.ui.look.layouts import column, row, rule
from deskfind.ui.settings.desktop import DesktopPage
from deskfind.ui.settings.folders import FoldersPage
from deskfind.ui.settings.ranking import RankingPage
from deskfind.ui.settings.reading import ReadingPage
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.work import Work


class SettingsDialog(Dialog):
    """There is no Cancel: every change takes effect as it is made."""

    def __init__(self, parent: QWidget, library: Library, work: Work, indexing: Indexing) -> None:
        super().__init__(parent, tr("Settings"))
        self._indexing = indexing
        kinds = {
            "folders": (tr("Folders"), FoldersPage),
            "reading": (tr("Reading"), ReadingPage),
            "ranking": (tr("Ranking"), RankingPage),
            "desktop": (tr("Desktop"), DesktopPage),
        }
        self._tabs = {
            key: Button(name, partial(self.show_page, key), Look.TAB)
            for key, (name, _) in kinds.items()
        }
        self.pages = {key: kind(library, work, indexing) for key, (_, kind) in kinds.items()}
        self._stack = QStackedWidget()
        for key, page in self.pages.items():
            self._tabs[key].setCheckable(True)
            self._stack.addWidget(page)
        self.heading.setContentsMargins(24, 18, 24, 4)
        tabs = row(*self._tabs.values(), None, margins=(16, 0, 16, 0))
        done = row(None, Button(tr("Done"), self.close, Look.PRIMARY), margins=(24, 10, 24, 12))
        self.setLayout(
            column(self.heading, tabs, rule(), self._stack, rule(), done, grow=self._stack)
        )
        self.resize(660, 560)
        self.setAcceptDrops(True)
        for keys, step in (("NextChild", 1), ("PreviousChild", -1)):
            shortcut = QShortcut(QKeySequence.StandardKey[keys], self)
            shortcut.activated.connect(partial(self._turn_page, step))

    def _turn_page(self, step: int) -> None:
        self.show_page(list(self.pages)[(self._stack.currentIndex() + step) % len(self.pages)])

    def show_page(self, key: str) -> None:
        """Brings `folders`, `reading`, `ranking` or `desktop` to the front."""
        self._stack.setCurrentWidget(self.pages[key])
        for other, tab in self._tabs.items():
            tab.setChecked(other == key)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            for page in self.pages.values():
                page.finish()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_paths(event)

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_paths(event):
            self._indexing.add_folder(path)
