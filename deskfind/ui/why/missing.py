"""Answers "why is this file not here?", and offers the action that mends it."""

import os
from collections.abc import Callable
from dataclasses import fields
from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from deskfind import Library
from deskfind.library.diagnosis import Diagnosis, Remedy
from deskfind.ui.desktop.drops import dropped_paths
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Block, BlockList, Paragraph
from deskfind.ui.look.controls import Button, Look
from deskfind.ui.look.dialogs import Dialog, pick_file
from deskfind.ui.look.layouts import column, row
from deskfind.ui.look.theme import Type
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Lane, Work
from deskfind.ui.why import breakdown
from deskfind.ui.wording import folder_name, one_line, short_path


class MissingDialog(Dialog):
    """It asks again whenever the index changes, so the user sees the mending work."""

    def __init__(
        self,
        parent: QWidget,
        library: Library,
        work: Work,
        search: Search,
        indexing: Indexing,
        open_settings: Callable[[str], object],
    ) -> None:
        super().__init__(parent, tr("Why is this file not here?"))
        self._library, self._work, self._search = library, work, search
        self._indexing, self._open_settings = indexing, open_settings
        self._path = ""
        self._mend: Callable[[], object] = self.close
        self.list = BlockList(tr("Cause"), margin=24)
        self.mend = Button(tr("Mend it"), lambda: self._mend(), Look.PRIMARY)
        pick = Button(
            tr("Choose a file…"), partial(pick_file, self, tr("Choose a file"), self.examine)
        )
        buttons = row(
            pick, None, Button(tr("Close"), self.close), self.mend, margins=(24, 8, 24, 0)
        )
        self.mend.hide()
        self.heading.setContentsMargins(24, 0, 24, 6)
        self.setLayout(
            column(self.heading, self.list, buttons, margins=(0, 20, 0, 20), grow=self.list)
        )
        self.resize(540, 340)
        self.setAcceptDrops(True)
        search.settled.connect(lambda: self.examine(self._path) if self.isVisible() else None)

    def examine(self, path: str) -> None:
        """Gives the first cause for a file, or with "" asks for one."""
        self._path, options = path, self._search.options
        if not path:
            said = tr("Choose a file that you expected to find, or drop it here.")
            self.list.show_blocks([Paragraph(said, Type.BODY, "muted")])
            self.mend.hide()
            return
        chosen = {field.name: getattr(options, field.name) for field in fields(options)}
        job = partial(self._library.why, path, self._search.text, **chosen)
        self._work.ask(Lane.DISK, "why not", job, self._show)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_paths(event)

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_paths(event)[:1]:
            self.examine(path)

    def _show(self, found: Diagnosis) -> None:
        place = short_path(self._path, self._indexing.settings.folders)
        message = tr("It is here: {}").format(found.message) if found.hit else found.message
        blocks: list[Block] = [
            Paragraph(place, Type.BODY, "muted"),
            Paragraph(one_line(message), Type.LEAD),
        ]
        if found.remedy is Remedy.CHANGE_QUERY:
            blocks += breakdown.clause_lines(found.clauses)
        self.list.show_blocks(blocks)
        label, self._mend = self._remedies().get(found.remedy, ("", self.close))
        self.mend.set_label(label or tr("Mend it"))
        self.mend.setVisible(bool(label))

    def _remedies(self) -> dict[Remedy, tuple[str, Callable[[], object]]]:
        indexing, settings = self._indexing, self._open_settings
        folder = self._path if os.path.isdir(self._path) else os.path.dirname(self._path)
        search = self._search
        loosen: tuple[str, Callable[[], object]] = tr("Change the search"), self.close
        if search.options.filters:
            loosen = tr("Remove the filters"), partial(search.change, filters=())
        elif search.options.match == "all" and len(search.text.split()) > 1:
            loosen = tr("Match any of the words"), partial(search.change, match="any")
        return {
            Remedy.ADD_FOLDER: (
                tr("Add the folder {}").format(folder_name(folder)),
                partial(indexing.add_folder, folder),
            ),
            Remedy.EDIT_EXCLUSIONS: (tr("Edit the exclusions"), partial(settings, "folders")),
            Remedy.UPDATE: (tr("Index it now"), indexing.update),
            Remedy.RETRY: (tr("Read it again"), indexing.retry),
            Remedy.ENABLE_OCR: (tr("Set up OCR"), partial(settings, "reading")),
            Remedy.CHANGE_QUERY: loosen,
        }
