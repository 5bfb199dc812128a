"""The top of the window: the field, how its text was read, and the folders that it names."""

import os
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from deskfind import Library
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Line, Look, add_item
from deskfind.ui.look.layouts import column, row
from deskfind.ui.look.theme import Type, line_height
from deskfind.ui.query.field import FIELD_MARGINS, SearchField
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work
from deskfind.ui.wording import short_path

_MOST_FOLDERS = 3
_MOST_HISTORY = 20


class QueryBar(QWidget):
    """Its height never changes, so the panes below stay still while the user types."""

    def __init__(self, field: SearchField, library: Library, work: Work, search: Search) -> None:
        super().__init__()
        self._library, self._work, self._search = library, work, search
        self.field = field
        self.reading = Line(Type.SMALL, "muted")
        self._clear = Button(tr("Clear"), self.clear, Look.ICON, "close")
        self.history = Button(tr("History"), None, Look.ICON, "history")
        self.form = Button(tr("Build a search"), self._open_form, Look.ICON, "form")
        self.save = Button(tr("Save this search"), self._ask_name, Look.ICON, "bookmark")
        self.menu = Button(tr("Menu"), None, Look.ICON, "menu")
        self.history.offer(self._fill_history)
        self._folders: list[str] = []
        self._offers = [
            Button(tr("Folder"), partial(self._search_within, index), Look.CHIP, "folder")
            for index in range(_MOST_FOLDERS)
        ]
        self.field.setLayout(row(None, self._clear, margins=(0, 0, 5, 0)))

        top = row(self.field, 4, self.history, self.form, self.save, self.menu, gap=4)
        below = row(self.reading, *self._offers, margins=(4, 0, 0, 0), grow=self.reading)
        below.addStrut(line_height() + 6)
        self.setLayout(column(top, below, gap=5, margins=(*FIELD_MARGINS[:2], 12, 5)))
        for button in (self._clear, *self._offers):
            button.hide()
        self.field.textChanged.connect(self._type)
        search.asked.connect(self._follow)
        search.answered.connect(self._show_reading)
        search.settled.connect(self._find_folders)

    def focus(self) -> None:
        """Puts the keyboard in the field, ready to replace its text."""
        self.field.setFocus()
        self.field.selectAll()

    def clear(self) -> None:
        """Empties the field, or if it is empty drops the filters too."""
        self._search.set_text("", filters=self._search.options.filters if self.field.text() else ())
        self.field.setFocus()

    def _type(self, text: str) -> None:
        self._clear.setVisible(bool(text))
        if text != self._search.text:
            self._search.set_text(text)

    def _follow(self) -> None:
        if self.field.text() != self._search.text:
            self.field.setText(self._search.text)

    def _show_reading(self) -> None:
        answer, said = self._search.answer, ""
        hints = answer.ranking.hints if answer else ()
        if answer and (answer.text.strip() or answer.options.filters or answer.options.like):
            reading = tr("Read as: {}").format(answer.hits.ranking.reading)
            said = "  ".join([*(hint.message for hint in hints[:2]), reading])
        elif answer and answer.settings.folders:
            said = tr("Type words from a file or from its name, or browse with the filters.")
        self.reading.tone = "warning" if hints else "muted"
        self.reading.setText(said)
        self.field.underline(hints)

    def _find_folders(self) -> None:
        if answer := self._search.answer:
            job = partial(answer.hits.matching_folders, _MOST_FOLDERS)
            self._search.browse("folders", job, partial(self._offer, answer.settings.folders))
        else:
            self._offer((), [])

    def _offer(self, roots: tuple[str, ...], folders: list[str]) -> None:
        self._folders, paths = folders, [short_path(path, roots) for path in folders]
        for button, path in zip(self._offers, paths, strict=False):
            button.set_label(_telling_end(path, paths), tr("Search within {}").format(path))
        for index, button in enumerate(self._offers):
            button.setVisible(index < len(folders))

    def _search_within(self, index: int) -> None:
        others = (chosen for chosen in self._search.options.filters if chosen[0] != "dir")
        self._search.set_text("", filters=(*others, ("dir", self._folders[index])))
        self.field.setFocus()

    def _fill_history(self, menu: QMenu) -> None:
        past = self._library.searches.history()[:_MOST_HISTORY]
        for text in past:
            add_item(menu, text, partial(self._search.set_text, text))
        if past:
            menu.addSeparator()
            clear = partial(self._work.save, self._library.searches.clear_history)
            add_item(menu, tr("Clear history"), clear)
        else:
            add_item(menu, tr("Searches are listed here once you pick a result"), None)

    def _open_form(self) -> None:
        from deskfind.ui.query.form import ask_query

        # The space ends the last word, which would otherwise match as a prefix too.
        ask_query(self, lambda text: self._search.set_text(text and text + " "))

    def _ask_name(self) -> None:
        from deskfind.storage.searches import SavedSearch
        from deskfind.ui.filters.names import filter_label
        from deskfind.ui.look.dialogs import ask_name

        text, options = self._search.text, self._search.options

        def save(name: str) -> None:
            saved = SavedSearch(name, text, options.filters, options.sort)
            job = partial(self._library.searches.save, saved)
            self._work.save(job, lambda _: self._search.refresh())

        labels = (text.strip(), *(filter_label(*chosen) for chosen in options.filters))
        suggested = ", ".join(filter(None, labels)) or tr("Recent files")
        ask_name(self, tr("Save this search"), suggested, save)


def _telling_end(path: str, paths: list[str]) -> str:
    """The folder's name, after the first name on its path that tells it from its namesakes."""
    names = path.split(os.sep)
    alike = [other.split(os.sep) for other in paths if other != path]
    alike = [other for other in alike if other[-1] == names[-1]]
    for count in range(1, len(names) + 1):
        if all(other[-count:] != names[-count:] for other in alike):
            return os.sep.join(names[-count:] if count < 3 else (names[-count], "…", names[-1]))
    return path
