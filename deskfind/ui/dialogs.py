"""Builds each of the window's dialogs when it is first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from deskfind import Library
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work

if TYPE_CHECKING:
    from deskfind.ui.help import HelpDialog
    from deskfind.ui.quality.dialog import QualityDialog
    from deskfind.ui.settings.dialog import SettingsDialog
    from deskfind.ui.status.problems import ProblemsDialog
    from deskfind.ui.why.missing import MissingDialog


class Dialogs:
    """Neither their code nor their controls cost anything at launch."""

    def __init__(
        self, window: QWidget, library: Library, work: Work, search: Search, indexing: Indexing
    ) -> None:
        self._window, self._library, self._work = window, library, work
        self._search, self._indexing = search, indexing

    def add_folder(self) -> None:
        """Asks for a folder to index."""
        from deskfind.ui.look.dialogs import pick_folder

        pick_folder(self._window, self._indexing.add_folder)

    def open_settings(self, page: str = "folders") -> None:
        """Opens the settings at a page."""
        self.settings.show_page(page)
        present(self.settings)

    def why_not_here(self, path: str = "") -> None:
        """Says why a file is not among the hits, or asks which file is meant."""
        self.missing.examine(path)
        present(self.missing)

    @cached_property
    def settings(self) -> "SettingsDialog":
        from deskfind.ui.settings.dialog import SettingsDialog

        return SettingsDialog(self._window, self._library, self._work, self._indexing)

    @cached_property
    def missing(self) -> "MissingDialog":
        from deskfind.ui.why.missing import MissingDialog

        state = self._work, self._search, self._indexing
        return MissingDialog(self._window, self._library, *state, self.open_settings)

    @cached_property
    def problems(self) -> "ProblemsDialog":
        from deskfind.ui.status.problems import ProblemsDialog

        return ProblemsDialog(self._window, self._library, self._work, self._indexing)

    @cached_property
    def quality(self) -> "QualityDialog":
        from deskfind.ui.quality.dialog import QualityDialog

        return QualityDialog(self._window, self._library, self._work, self._search.set_text)

    @cached_property
    def help(self) -> "HelpDialog":
        from deskfind.ui.help import HelpDialog

        return HelpDialog(self._window)


def present(window: QWidget) -> None:
    """Shows a window in front of the others."""
    window.show()
    window.raise_()
    window.activateWindow()
