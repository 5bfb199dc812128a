"""What the controls agree on about the keyboard."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def shows_focus(widget: QWidget) -> bool:
    """A focus ring appears only once the keyboard has been used to move about."""
    by_keys = widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return by_keys and widget.hasFocus()


def order_tabbing(window: QWidget) -> None:
    """Qt goes by when each control joined the window; this goes by where it stands."""
    for before, after in pairwise(_controls(window)):
        QWidget.setTabOrder(before, after)


def _controls(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and not widget.focusProxy():
        yield widget
    children = (child for child in widget.children() if isinstance(child, QWidget))
    shown = [child for child in children if child.isVisible() and not child.isWindow()]
    for child in sorted(shown, key=lambda child: (child.geometry().center().y() // 12, child.x())):
        yield from _controls(child)
