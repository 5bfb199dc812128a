"""What a pane shows when it has nothing else: a reason, and something to do about it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskfind.ui.look.canvas import Canvas
from deskfind.ui.look.controls import Button, Label, Look
from deskfind.ui.look.layouts import Flow, column
from deskfind.ui.look.theme import Type

Offer = tuple[str, Callable[[], object]]
"""A button's label and its action."""


class _Emblem(QWidget):
    icon = "search"

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas, tile = Canvas(painter), QRectF(0, 0, 44, 44)
            canvas.fill(tile, canvas.colours.hover, 12)
            canvas.icon(self.icon, tile.center(), size=24)


class Message(QWidget):
    """An icon, a title, a few sentences and some buttons."""

    def __init__(self) -> None:
        super().__init__()
        self._emblem, self._offers = _Emblem(), Flow()
        self._emblem.setFixedHeight(54)
        self.title = Label("", Type.TITLE, wrap=True)
        self.body = Label("", Type.BODY, "muted", wrap=True)
        self.body.setAlignment(Qt.AlignmentFlag.AlignTop)
        for label in (self.title, self.body):
            label.setMinimumWidth(1)
        items = (self._emblem, self.title, self.body, 8, self._offers, None)
        self.setLayout(column(*items, gap=6, margins=(16, 16, 16, 12)))

    def say(self, icon: str, title: str, body: str = "", offers: Sequence[Offer] = ()) -> None:
        """Replaces the message. Without an icon it is compact. The first offer stands out."""
        self._emblem.icon = icon
        self._emblem.setVisible(bool(icon))
        self._emblem.update()
        self.title.setText(title)
        self.body.setText(body[:1000])
        self._offers.replace(
            [
                Button(label, action, Look.PLAIN if index else Look.PRIMARY)
                for index, (label, action) in enumerate(offers)
            ]
        )
