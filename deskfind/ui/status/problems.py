"""The files that could not be read, each with its reason."""

import os
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskfind import Library
from deskfind.library.status import Problem, Status
from deskfind.search.records import INSIDE
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Block, BlockList, Item, Paragraph
from deskfind.ui.look.controls import Button, Label, Look
from deskfind.ui.look.dialogs import Dialog
from deskfind.ui.look.layouts import column, row, rule
from deskfind.ui.look.theme import Type
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.work import Lane, Work
from deskfind.ui.wording import one_line, short_path

_MOST_LISTED = 300


class ProblemsDialog(Dialog):
    """It follows the index while it is open. A click on a file opens its folder."""

    def __init__(self, parent: QWidget, library: Library, work: Work, indexing: Indexing) -> None:
        super().__init__(parent, tr("Problems"))
        self._library, self._work, self._indexing = library, work, indexing
        self.list = BlockList(tr("Problems"), margin=24)
        about = tr("The text of these files could not be read. They are still found by name.")
        top = column(
            self.heading, Label(about, tone="muted", wrap=True), gap=4, margins=(24, 20, 24, 12)
        )
        self._retry = Button(tr("Retry"), indexing.retry, Look.PRIMARY)
        buttons = row(None, Button(tr("Close"), self.close), self._retry, margins=(24, 12, 24, 14))
        self.setLayout(column(top, rule(), self.list, rule(), buttons, grow=self.list))
        self.resize(680, 480)
        indexing.changed.connect(lambda: self._load() if self.isVisible() else None)
        indexing.progressed.connect(lambda: self._retry.setEnabled(not indexing.chores))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._load()

    def _load(self) -> None:
        job = partial(self._library.status, _MOST_LISTED)
        self._work.ask(Lane.INDEX, "problems", job, self._show)

    def _show(self, status: Status) -> None:
        blocks: list[Block] = list(map(self._item, status.problems))
        if more := status.problem_count - len(blocks):
            said = tr("And {:,} more, which “deskfind status --json” lists.").format(more)
            blocks.append(Paragraph(said, Type.BODY, "muted"))
        self.list.show_blocks(blocks or [Paragraph(tr("Every file has been read."), Type.LEAD)])

    def _item(self, problem: Problem) -> Item:
        from deskfind.ui.desktop.opening import open_path

        path = short_path(problem.path, self._indexing.settings.folders)
        name = one_line(INSIDE.join((path, *problem.inside)))
        icon = "lock" if "password" in problem.state else "warning"
        folder = os.path.dirname(problem.path)
        # On macOS, opening a folder that is an application would run it.
        show = None if folder.lower().endswith(".app") else partial(open_path, folder)
        return Item(icon, name, one_line(problem.reason), problem.state, show)
