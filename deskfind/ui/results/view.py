"""The list of hits, which keeps the user's place as answers come and go."""

from collections.abc import Callable
from itertools import chain, islice

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from deskfind.search.browsing import Row
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Index
from deskfind.ui.look.keys import ENTER_KEYS
from deskfind.ui.look.layouts import reserve_scroll_bar
from deskfind.ui.results.delegate import ResultDelegate, copies_badge, row_height
from deskfind.ui.results.model import ResultModel
from deskfind.ui.state.answer import Cause, Place
from deskfind.ui.state.search import Search

MOST_SELECTED = 200
"""What is done with the selection is done with this many rows at most."""
_Flag = QItemSelectionModel.SelectionFlag


class ResultView(QTableView):
    """A table of one column, since unlike a list view it does no work for rows out of sight."""

    selected = Signal()
    """The selection has changed, and its rows are at hand."""
    open_asked = Signal()
    folder_asked = Signal()
    copy_asked = Signal()
    copies_asked = Signal()
    drag_asked = Signal()
    menu_asked = Signal(QPoint)
    typed = Signal(QKeyEvent)

    def __init__(self, search: Search) -> None:
        super().__init__()
        self._search, self.rows = search, ResultModel(search)
        self._is_chosen = self._is_restoring = self._is_unannounced = False
        self._waiting: list[Callable[[], object]] = []
        self.setModel(self.rows)
        self.setItemDelegate(ResultDelegate(self.rows))
        self.setAccessibleName(tr("Results"))
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height())
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setDragEnabled(True)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        reserve_scroll_bar(self)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(28)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().valueChanged.connect(self._proceed)
        self.selectionModel().selectionChanged.connect(self._choose)
        self.rows.dataChanged.connect(self._proceed)
        self.doubleClicked.connect(self.open_asked)
        search.place = self.place
        search.answered.connect(self._show)
        search.asked.connect(self._waiting.clear)

    def selected_rows(self) -> list[Row]:
        """Those of the selected rows that have been fetched, from the top."""
        return list(filter(None, map(self.rows.row, self._selected_numbers())))

    def select_also(self, number: int) -> None:
        """Leaves the current row and one other selected."""
        self.selectionModel().select(self.currentIndex(), _Flag.ClearAndSelect)
        self.selectionModel().select(self.rows.index(number), _Flag.Select)

    def when_ready(self, action: Callable[[], object]) -> None:
        """Acts once the selected rows are those of the text now in the field."""
        self._waiting.append(action)
        self._proceed()

    def place(self) -> Place:
        """Where the user is."""
        visible = self._visible()
        top = self.rows.row(visible.start)
        keys = tuple(row.hit.key for row in self.selected_rows())
        return Place(
            keys, self._is_chosen, top.hit.key if top else None, visible.start, len(visible)
        )

    def take_key(self, event: QKeyEvent) -> None:
        """Acts on a key that was pressed here or in the search field."""
        if event.key() in ENTER_KEYS:
            is_held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            self.when_ready((self.folder_asked if is_held else self.open_asked).emit)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.when_ready(self.copy_asked.emit)
        elif self._search.is_pending or self._waiting:
            later = QKeyEvent(QEvent.Type.KeyPress, event.key(), event.modifiers())
            self.when_ready(lambda: QTableView.keyPressEvent(self, later))
        else:
            super().keyPressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_text = event.text().isprintable() and event.text().strip()
        is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if (is_text and not is_command) or event.key() == Qt.Key.Key_Backspace:
            self.typed.emit(event)
        else:
            self.take_key(event)

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> Index:  # type: ignore[override]
        # In a table, Home and End would move along the row.
        if action in (QTableView.CursorAction.MoveHome, QTableView.CursorAction.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers)

    def selectAll(self) -> None:
        """Export is the way to take all hits."""

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.when_ready(self.drag_asked.emit)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if row := self.rows.row(index.row()):
            self._is_chosen = True
            self._search.remember()
            badge = copies_badge(QRectF(self.visualRect(index)), row)[0]
            if row.copies and badge.contains(event.position()):
                self.copies_asked.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        position = event.globalPos()
        self.when_ready(lambda: self.menu_asked.emit(position))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._proceed()

    def _visible(self) -> range:
        top = self.verticalScrollBar().value() // row_height()
        return range(top, top + self.viewport().height() // row_height() + 2)

    def _selected_numbers(self) -> list[int]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        spans = sorted((each.top(), each.bottom() + 1) for each in ranges)
        return list(islice(chain.from_iterable(range(*span) for span in spans), MOST_SELECTED))

    def _show(self) -> None:
        answer, bar = self._search.answer, self.verticalScrollBar()
        current, offset = self.rows.row(self.currentIndex().row()), bar.value() % row_height()
        self._is_restoring = True
        self.rows.show(answer)
        self.updateGeometries()
        if answer and answer.selected:
            keys = {answer.rows[number].hit.key: number for number in answer.selected}
            index = self.rows.index(keys.get(current.hit.key, -1) if current else -1)
            index = index if index.isValid() else self.rows.index(answer.selected[0])
            self.selectionModel().setCurrentIndex(index, _Flag.NoUpdate)
            for number in answer.selected:
                self.selectionModel().select(self.rows.index(number), _Flag.Select)
            is_new = answer.cause is Cause.NEW
            self._is_chosen = answer.cause is Cause.RERANK or (self._is_chosen and not is_new)
            bar.setValue(0 if is_new else answer.top * row_height() + offset)
            if answer.cause is Cause.RERANK:
                self.scrollTo(index)
        self._is_restoring = False
        self._proceed()

    def _choose(self) -> None:
        if not self._is_restoring:
            self._is_chosen = self._is_unannounced = True
            self._search.remember()
            self._proceed()

    def _proceed(self) -> None:
        if self._is_restoring:
            return
        numbers = self._selected_numbers()
        self.rows.want(self._visible(), numbers)
        if self._search.is_pending or not all(map(self.rows.row, numbers)):
            return
        if self._is_unannounced:
            self._is_unannounced = False
            self.selected.emit()
        if self._waiting:
            self._waiting.pop(0)()
            self._proceed()
