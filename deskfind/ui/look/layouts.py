"""Short ways to arrange controls in rows and columns."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QBoxLayout, QFrame, QLayout, QWidget

Item = QWidget | QLayout | int | None
"""A number is a gap, and None takes up the spare room."""
Margins = tuple[int, int, int, int]


def row(
    *items: Item, gap: int = 6, margins: Margins = (0, 0, 0, 0), grow: Item = None
) -> QBoxLayout:
    """The items side by side. The one named by `grow` gets the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins, grow)


def column(
    *items: Item, gap: int = 0, margins: Margins = (0, 0, 0, 0), grow: Item = None
) -> QBoxLayout:
    """The items one above another."""
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins, grow)


def _box(
    direction: QBoxLayout.Direction, items: Sequence[Item], gap: int, margins: Margins, grow: Item
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*margins)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item, item is grow)
        else:
            box.addWidget(item, item is grow)
    return box


def holder(layout: QLayout) -> QWidget:
    """A widget around a layout, so that it can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def rule() -> QFrame:
    """A hairline across a column."""
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


def reserve_scroll_bar(area: QAbstractScrollArea) -> None:
    """Keeps the bar's room while there is nothing to scroll, so the content never shifts."""
    bar = area.verticalScrollBar()
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda low, high: bar.setEnabled(high > low))


class Flow(QWidget):
    """Controls that wrap like words. With none, it takes no room."""

    def __init__(self, side: int = 0, below: int = 0) -> None:
        super().__init__()
        self._side, self._below = side, below
        self._items: Sequence[QWidget] = ()
        self.setFixedHeight(0)

    def replace(self, items: Sequence[QWidget]) -> None:
        """Shows these in place of the present ones."""
        for item in self._items:
            item.hide()
            item.deleteLater()
        self._items = items
        for item in items:
            item.setParent(self)
            item.show()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        room, left, top, bottom = max(self.width() - 2 * self._side, 1), 0, 0, 0
        for item in self._items:
            size = item.sizeHint()
            if left and left + size.width() > room:
                left, top = 0, bottom + 6
            item.setGeometry(self._side + left, top, min(size.width(), room), size.height())
            left, bottom = left + size.width() + 6, max(bottom, top + size.height())
        self.setFixedHeight(bottom and bottom + self._below)
