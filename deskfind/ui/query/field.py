"""The search field, which colours operators and leaves the list's keys to the list."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
)
from PySide6.QtWidgets import QLineEdit

from deskfind.query.lexer import Sort, lex
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.canvas import Canvas
from deskfind.ui.look.keys import ENTER_KEYS
from deskfind.ui.look.theme import Type
from deskfind.ui.look.utf16 import utf16_offsets

if TYPE_CHECKING:
    from deskfind.query.tree import Hint

FIELD_MARGINS = (14, 12, 152, 0)
"""Where the field stands in the window, with room for the buttons beside it."""
_LIST_KEYS = (*ENTER_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_LONGEST_COLOURED = 2000


def coloured(text: str) -> list[tuple[int, int, str]]:
    """The stretches of a query that are not plain words, each with the name of its colour."""
    tones = {Sort.PHRASE: "good", Sort.NOT: "bad", Sort.OPEN: "muted", Sort.CLOSE: "muted"}
    lexemes = lex(text[:_LONGEST_COLOURED])
    return [(x.start, x.end, tones.get(x.sort, "accent")) for x in lexemes if x.sort != Sort.WORD]


class SearchField(QLineEdit):
    """One line of query."""

    list_key = Signal(QKeyEvent)

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()
        self._is_composing = self._is_coloured = False
        self.setObjectName("search")
        self.setAccessibleName(tr("Search"))
        self.setPlaceholderText(tr("Search your files"))
        self.setFont(theme.font(Type.LEAD))
        self.setFixedHeight(theme.line_height(Type.LEAD) + 18)
        self.setTextMargins(36, 0, 36, 0)
        self.setAcceptDrops(False)
        self.textChanged.connect(lambda: self.underline(()))

    def underline(self, hints: Sequence["Hint"]) -> None:
        """Marks the places that hints are about, until the text changes."""
        self._hints = hints
        self._colour()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        copies_row = event.matches(QKeySequence.StandardKey.Copy) and not self.hasSelectedText()
        if event.key() in _LIST_KEYS or copies_row:
            self.list_key.emit(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._is_composing = True
        super().inputMethodEvent(event)
        self._is_composing = bool(event.preeditString())
        self._colour()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._colour()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            Canvas(painter).icon("search", QPointF(21, self.height() / 2), size=18)

    def _colour(self) -> None:
        """A line edit takes formats only as an input method's, counted from the cursor."""
        text, colours, formats = self.text(), theme.current(), []
        for start, end, tone in coloured(text):
            formats.append((start, end, style := QTextCharFormat()))
            style.setForeground(QColor(getattr(colours, tone)))
        for hint in self._hints:
            formats.append((hint.start, hint.end, style := QTextCharFormat()))
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(colours.warning))
        if self._is_composing or not (formats or self._is_coloured):
            return
        self._is_coloured = bool(formats)
        units, cursor = utf16_offsets(text), self.cursorPosition()
        kind = QInputMethodEvent.AttributeType.TextFormat
        attributes = [
            QInputMethodEvent.Attribute(kind, units(a) - cursor, units(b) - units(a), style)
            for a, b, style in formats
        ]
        super().inputMethodEvent(QInputMethodEvent("", attributes))
        self.update()
