"""A hit's stored text, loaded a section at a time as the user scrolls."""

from bisect import bisect_left
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from deskfind.search.preview import Mark, Preview
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.layouts import reserve_scroll_bar
from deskfind.ui.look.theme import Type
from deskfind.ui.preview.stretch import HEADING, Stretch, stretch_of
from deskfind.ui.state.work import Lane, Work

_MOST_STRETCHES = 8
_MOST_HIGHLIGHTS = 400


class TextView(QPlainTextEdit):
    """Plain text only, so nothing in a file can make it load anything."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work = work
        self._source: tuple[Preview, str] | None = None
        self._stretches: list[Stretch] = []
        self._marks: list[Mark] = []
        self._match, self._is_loading = -1, False
        self.setAccessibleName(tr("Text"))
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        reserve_scroll_bar(self)
        self.setViewportMargins(14, 6, 4, 0)
        self.setTabStopDistance(32)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    def show_file(self, preview: Preview, kind: str) -> None:
        """Takes another file. The old text stays in sight until `go_to` has the new."""
        self._source, self._stretches, self._marks = (preview, kind), [], []

    def adopt(self, preview: Preview) -> None:
        """Goes on with the same file from a newer index."""
        self._source = self._source and (preview, self._source[1])

    def clear(self) -> None:
        """Lets go of the file."""
        self._work.cancel("text")
        self._source, self._stretches, self._marks = None, [], []
        super().clear()

    def go_to(self, match: int) -> None:
        """Makes a match the current one and scrolls to it; with -1, shows the start."""
        self._match = match
        if self._current():
            self._work.cancel("text")
            self._reveal()
        elif self._source:
            preview, kind = self._source

            def job() -> Stretch:
                return stretch_of(preview, kind, preview.section_of(match) if match >= 0 else 0)

            self._is_loading = True
            self._work.ask(Lane.BROWSE, "text", job, self._jump)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        to_end = event.matches(QKeySequence.StandardKey.MoveToEndOfDocument)
        if self._source and (
            to_end or event.matches(QKeySequence.StandardKey.MoveToStartOfDocument)
        ):
            job = partial(stretch_of, *self._source, (self._source[0].section_count - 1) * to_end)
            self._is_loading = True
            self._work.ask(Lane.BROWSE, "text", job, lambda s: self._set([s], s.length * to_end))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._highlight()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._highlight()

    def _current(self) -> Mark | None:
        matches = (mark for mark in self._marks if mark.word != HEADING)
        return next((mark for mark in matches if mark.number == self._match), None)

    def _jump(self, stretch: Stretch) -> None:
        is_code = self._source and self._source[1] in ("code", "spreadsheet")
        self._is_loading = True
        super().clear()
        self.setFont(theme.font(Type.CODE if is_code else Type.BODY))
        self._set([stretch], None)

    def _set(self, stretches: list[Stretch], top: int | None) -> None:
        """Shows adjoining stretches from the offset `top`, or else at the current match."""
        self._is_loading, self._stretches, self._marks, shift = True, stretches, [], 0
        for stretch in stretches:
            self._marks += [Mark(a + shift, b + shift, w, n) for a, b, w, n in stretch.marks]
            shift += stretch.length
        self.setPlainText("".join(stretch.text for stretch in stretches))
        if top is None:
            self._reveal()
            return
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self.setTextCursor(self._cursor(top, top))
        self._is_loading = False
        self._scrolled()

    def _reveal(self) -> None:
        self._is_loading = True
        if mark := self._current():
            cursor = self._cursor(mark.start, mark.start)
            is_near = (
                self.viewport().rect().adjusted(0, 0, 0, -40).contains(self.cursorRect(cursor))
            )
            self.setTextCursor(cursor)
            if not is_near:
                self.centerCursor()
        self._is_loading = False
        self._scrolled()

    def _scrolled(self) -> None:
        if self._is_loading or not (self._source and self._stretches):
            return
        self._highlight()
        bar, last = self.verticalScrollBar(), self._source[0].section_count - 1
        if bar.value() == bar.maximum() and self._stretches[-1].section < last:
            section = self._stretches[-1].section + 1
        elif bar.value() == 0 and self._stretches[0].section > 0:
            section = self._stretches[0].section - 1
        else:
            return
        self._work.ask(
            Lane.BROWSE, "text", partial(stretch_of, *self._source, section), self._extend
        )

    def _extend(self, stretch: Stretch) -> None:
        if not self._stretches:
            return
        top, shown = self._visible()[0], self._stretches
        if stretch.section < shown[0].section:
            self._set([stretch, *shown][:_MOST_STRETCHES], top + stretch.length)
        else:
            dropped = int(len(shown) == _MOST_STRETCHES)
            self._set([*shown[dropped:], stretch], top - dropped * shown[0].length)

    def _visible(self) -> tuple[int, int]:
        view = self.viewport().rect()
        ends = (view.topLeft(), view.bottomRight())
        first, last = (self.cursorForPosition(point).position() for point in ends)
        return first, last

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(max(0, min(start, last)))
        cursor.setPosition(max(0, min(end, last)), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _highlight(self) -> None:
        """Only what is in sight, since a section can hold thousands of matches."""
        if self._is_loading or not self._stretches:
            return
        (first, last), colours, selections = self._visible(), theme.current(), []
        low, high = (bisect_left(self._marks, (at,)) for at in (first - 300, last + 300))
        for mark in self._marks[max(low - 1, 0) : high][:_MOST_HIGHLIGHTS]:
            selection = QTextEdit.ExtraSelection()
            selection.cursor, style = self._cursor(mark.start, mark.end), selection.format
            if mark.word == HEADING:
                style.setForeground(QColor(colours.muted))
            elif mark.number == self._match:
                style.setBackground(QColor(colours.word(mark.word)))
                style.setForeground(QColor(theme.LIGHT.text))
                style.setFontUnderline(True)
            else:
                style.setBackground(theme.tint(colours.word(mark.word), colours.mark_opacity))
            selections.append(selection)
        self.setExtraSelections(selections)
