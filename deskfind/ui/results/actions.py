"""What can be done with hits: open, show, copy, drag, mark, grade and export."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from deskfind import Library
from deskfind.errors import DeskfindError
from deskfind.search.records import Hit
from deskfind.text.folding import readable
from deskfind.ui.language import tr
from deskfind.ui.look.controls import add_item
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work
from deskfind.ui.wording import counted, folder_name, one_line

_MOST_UNASKED = 5


def grade_names() -> list[str]:
    """What each grade means, from 0 up."""
    return [tr("Not relevant"), tr("Somewhat relevant"), tr("Relevant"), tr("Just what I wanted")]


class Actions:
    """`say` tells the user in passing that something was done."""

    def __init__(
        self,
        window: QWidget,
        library: Library,
        work: Work,
        search: Search,
        say: Callable[[str], object],
    ) -> None:
        self._window, self._library, self._work = window, library, work
        self._search, self._say = search, say

    def open(self, hits: Sequence[Hit]) -> None:
        """Opens each in its usual application, but never as a program."""
        from deskfind.ui.look.dialogs import confirm

        self._search.remember()
        if len(hits) > _MOST_UNASKED:
            title, body = tr("Open {} files?").format(len(hits)), tr("Each may get its own window.")
            confirm(self._window, title, body, tr("Open"), partial(self._open, hits))
        else:
            self._open(hits)

    def show_in_folder(self, hits: Sequence[Hit]) -> None:
        """Points the file manager at the first hit's file."""
        from deskfind.ui.desktop import opening

        def job() -> bool:
            return opening.reveal(_present(hits[0]))

        def finish(is_shown: bool) -> None:
            if not is_shown:
                opening.open_path(os.path.dirname(hits[0].path))

        if hits:
            self._search.remember()
            self._work.chore(job, finish)

    def copy_paths(self, hits: Sequence[Hit]) -> None:
        """Puts the files' paths on the clipboard, one on each line."""
        if paths := list(dict.fromkeys(readable(hit.path) for hit in hits)):
            QGuiApplication.clipboard().setText("\n".join(paths))
            self._say(counted(len(paths), tr("Copied the path"), tr("Copied {} paths")))

    def drag(self, hits: Sequence[Hit]) -> None:
        """Offers the files to another application, to copy and never to move."""

        def start(paths: list[str]) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                drag = QDrag(self._window)
                drag.setMimeData(dragged(paths))
                drag.setPixmap(self._window.windowIcon().pixmap(32))
                drag.exec(Qt.DropAction.CopyAction)

        self._work.chore(lambda: [self._file_of(hit) for hit in hits], start)

    def more_like(self, hit: Hit) -> None:
        """Searches for files like this one."""
        self._search.set_text("", like=hit.key, sort="relevance")

    def export(self, extension: str) -> None:
        """Asks where to save all hits, as `csv` or `json`."""
        from deskfind.ui.look.dialogs import pick_target
        from deskfind.ui.results.exporting import export_hits

        job = partial(export_hits, self._library, self._search.text, self._search.options)

        def write(path: str) -> None:
            def finish(count: int) -> None:
                said = counted(count, tr("Exported {} hit"), tr("Exported {} hits"))
                self._say(f"{said}: {folder_name(path)}")

            self._say(tr("Exporting…"))
            self._work.chore(partial(job, path), finish)

        kinds = [f"{extension.upper()} (*.{extension})"]
        pick_target(self._window, tr("Export all hits"), f"hits.{extension}", kinds, write)

    def fill_menu(self, hits: Sequence[Hit], menu: QMenu) -> None:
        """Everything that can be done with the hits, or with the first of them."""
        hit, search = hits[0], self._search
        add_item(menu, tr("Open"), partial(self.open, hits), keys="Enter")
        others = menu.addMenu(tr("Open with"))
        others.aboutToShow.connect(partial(self._fill_applications, hit, others))
        add_item(menu, tr("Show in folder"), partial(self.show_in_folder, hits), keys="Ctrl+Enter")
        add_item(menu, tr("Copy path"), partial(self.copy_paths, hits), keys="Ctrl+C")
        menu.addSeparator()
        add_item(menu, tr("More like this"), partial(self.more_like, hit))
        for field, label in (
            ("relevant", tr("Mark as relevant")),
            ("not_relevant", tr("Mark as not relevant")),
        ):
            is_marked = hit.key in getattr(search.options, field)
            add_item(menu, label, partial(search.toggle_mark, hit.key, field), is_marked)
        grades = menu.addMenu(tr("Grade for this search"))
        grades.aboutToShow.connect(partial(self.fill_grades, hit, grades))

    def fill_grades(self, hit: Hit, menu: QMenu) -> None:
        """The grades, with the one that the hit has for this query ticked."""
        menu.clear()
        key = " ".join(self._search.text.split()), hit.path, hit.inside
        if not key[0]:
            add_item(menu, tr("Type a search to grade its results"), None)
            return
        given = next((g.grade for g in self._library.grades.all() if g[:3] == key), None)

        def grade(value: int | None) -> None:
            said = tr("Grade saved. Ranking quality, in the menu, compares the models by it.")
            job = partial(self._library.grades.set, *key, value)
            self._work.save(job, lambda _: value is None or self._say(said))

        for value, name in reversed(list(enumerate(grade_names()))):
            add_item(menu, name, partial(grade, value), value == given)
        menu.addSeparator()
        add_item(menu, tr("No grade"), None if given is None else partial(grade, None))

    def _fill_applications(self, hit: Hit, menu: QMenu) -> None:
        from deskfind.ui.desktop import applications, opening
        from deskfind.ui.look.dialogs import pick_file

        def run(command: Sequence[str]) -> None:
            self._work.chore(lambda: opening.launch(command, self._file_of(hit)))

        def pick() -> None:
            title = tr("Choose an application")
            pick_file(self._window, title, lambda path: run(applications.command_of(path)))

        menu.clear()
        name = "" if opening.has_program_name(hit.name) else hit.name
        for application in applications.suited_to(one_line(name)):
            add_item(menu, application.name, partial(run, application.command))
        add_item(menu, tr("Another application…"), pick)

    def _open(self, hits: Sequence[Hit]) -> None:
        from deskfind.ui.desktop import opening

        def job(hit: Hit) -> str:
            path = self._file_of(hit)
            return "" if opening.open_if_program(path) else path

        for hit in hits:
            self._work.chore(
                partial(job, hit), lambda path: opening.open_path(path) if path else None
            )

    def _file_of(self, hit: Hit) -> str:
        """For a member, the container is parsed in another process."""
        from deskfind.ui.preview.helper import temporary_copy

        path = _present(hit)
        return temporary_copy(self._library.home, hit) if hit.inside else path


def dragged(paths: Sequence[str]) -> QMimeData:
    """The files as other applications take them."""
    from deskfind.ui.desktop.opening import url_of

    data = QMimeData()
    data.setUrls([url_of(path) for path in paths])
    return data


def _present(hit: Hit) -> str:
    if os.path.isfile(hit.path):
        return hit.path
    gone = tr("{} has been moved or deleted.")
    said = tr("{} is offline. Connect its drive to open it.") if hit.offline else gone
    raise DeskfindError(said.format(folder_name(hit.path)))
