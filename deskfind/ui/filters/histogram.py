"""The hits by year or month, as bars to click."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskfind.search.records import Count
from deskfind.ui.filters.names import filter_label
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.canvas import RIGHT, Canvas
from deskfind.ui.look.keys import ENTER_KEYS
from deskfind.ui.look.theme import Type

_MARGIN = 18
_BARS = 40
_FEWEST_SLOTS = 6


class Histogram(QWidget):
    """The heading reads out the bar under the pointer, or the one the arrow keys are at."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.counts: Sequence[Count] = ()
        self._chosen, self._at = "", -1
        self.setAccessibleName(tr("Dates"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setFixedHeight(2 * theme.line_height() + _BARS + 26)

    def show_counts(self, counts: Sequence[Count], chosen: str) -> None:
        """Replaces the bars."""
        self.counts, self._chosen = counts, chosen
        self._point_at(self._at)

    def column(self, index: int) -> QRectF:
        """The room of one bar."""
        width = (self.width() - 2 * _MARGIN) / max(len(self.counts), 1)
        return QRectF(_MARGIN + index * width, theme.line_height() + 16, width, _BARS)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter)
            colours, muted = canvas.colours, canvas.colours.muted
            line = QRectF(_MARGIN, 10, self.width() - 2 * _MARGIN, theme.line_height())
            canvas.line(line, tr("Date"), Type.HEADING, muted)
            canvas.line(line, self.accessibleDescription(), Type.SMALL, colours.text, RIGHT)
            most = max((entry.count for entry in self.counts), default=0) or 1
            for index, entry in enumerate(self.counts):
                bar = self.column(index)
                gap = max(
                    min(1.5, bar.width() / 8), (bar.width() - line.width() / _FEWEST_SLOTS) / 2
                )
                height = max(3, _BARS * entry.count / most) if entry.count else 1
                is_lit = index == self._at or entry.value == self._chosen
                colour = theme.tint(colours.accent, 1 if is_lit else 0.42)
                canvas.fill(bar.adjusted(gap, _BARS - height, -gap, 0), colour, min(2, height / 2))
            line.translate(0, theme.line_height() + _BARS + 9)
            labels = [filter_label("date", entry.value) for entry in self.counts] or [
                tr("No files")
            ]
            if len(labels) == 1:
                canvas.line(line, labels[0], Type.SMALL, muted, Qt.AlignmentFlag.AlignHCenter)
            else:
                canvas.line(line, labels[0], Type.SMALL, muted)
                canvas.line(line, labels[-1], Type.SMALL, muted, RIGHT)
            if self.hasFocus():
                canvas.outline(QRectF(self.rect()).adjusted(9, 4, -9, -3), colours.accent, 7, 1.5)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(int((event.position().x() - _MARGIN) // self.column(0).width()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._pick()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(-1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.counts:
            after = self._at + 1 if event.key() == Qt.Key.Key_Right else max(self._at, 0) - 1
            self._point_at(after % len(self.counts))
        elif event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self._pick()
        else:
            super().keyPressEvent(event)

    def _point_at(self, index: int) -> None:
        self._at, said = index if 0 <= index < len(self.counts) else -1, ""
        if self._at >= 0:
            entry = self.counts[index]
            said = f"{filter_label('date', entry.value)}: {entry.count:,}"
        self.setAccessibleDescription(said)
        self.update()

    def _pick(self) -> None:
        if self._at >= 0:
            self.picked.emit(self.counts[self._at].value)
