"""Labels, buttons and switches that show any text as it is, and always have a name."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from deskfind.text.folding import readable
from deskfind.ui.look import theme
from deskfind.ui.look.canvas import Canvas, text_width
from deskfind.ui.look.keys import ENTER_KEYS, shows_focus
from deskfind.ui.look.theme import Type
from deskfind.ui.wording import one_line, tooltip, without_mnemonic

_WIDEST_LABEL = 260


class Label(QLabel):
    """Plain text. The tone is "", "muted" or "warning"."""

    def __init__(
        self, text: str = "", style: Type = Type.BODY, tone: str = "", *, wrap: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(theme.font(style))
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(readable(text))


class Line(Label):
    """A label that is shortened to the room it has, and never asks for more."""

    def __init__(self, style: Type = Type.BODY, tone: str = "", *, is_path: bool = False) -> None:
        super().__init__("", style)
        self._style, self.tone = style, tone
        self._elide = Qt.TextElideMode.ElideMiddle if is_path else Qt.TextElideMode.ElideRight
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.line_height(style) + 2)

    def setText(self, text: str) -> None:
        super().setText(one_line(text[:1000]))
        self.setToolTip(tooltip(self.text()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter)
            colour = getattr(canvas.colours, self.tone or "text")
            canvas.line(QRectF(self.rect()), self.text(), self._style, colour, elide=self._elide)


class Look(Enum):
    """How much a button stands out."""

    PRIMARY = auto()
    PLAIN = auto()
    FLAT = auto()
    ICON = auto()
    """Its label is only its name and tooltip."""
    CHIP = auto()
    TAB = auto()


class Button(QPushButton):
    """A label between two optional icons."""

    def __init__(
        self,
        label: str,
        action: Callable[[], object] | None = None,
        look: Look = Look.PLAIN,
        icon: str = "",
        after: str = "",
    ) -> None:
        super().__init__()
        self._look, self.icon_name, self._after = look, icon, after
        self.word: int | None = None
        """The word of the query whose colour a chip has."""
        self.set_label(label)
        self.setAutoDefault(False)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        if action:
            self.clicked.connect(lambda: action())

    def set_label(self, label: str, name: str = "") -> None:
        """The `name` is for screen readers and the tooltip, where the label says too little."""
        self._label = "" if self._look is Look.ICON else one_line(label)
        self.setText(without_mnemonic(label))
        self.setAccessibleName(one_line(name or label))
        self.setToolTip(tooltip(name or ("" if self._label else label)))

    def offer(self, fill: Callable[[QMenu], None]) -> None:
        """Makes a click open a menu, which is filled afresh each time."""
        self.clicked.connect(lambda: show_menu(self, self.mapToGlobal(self._below()), fill))

    def sizeHint(self) -> QSize:
        height = theme.line_height() + {Look.CHIP: 6, Look.TAB: 16}.get(self._look, 11)
        if not self._label:
            return QSize(height, height)
        icons = 21 * bool(self.icon_name) + 16 * bool(self._after)
        width = min(_WIDEST_LABEL, text_width(self._label, self._style()))
        return QSize(round(width) + 1 + icons + 2 * self._padding(), height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(64, 1000))

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas, rect = Canvas(painter), QRectF(self.rect())
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            colour, middle = self._paint_ground(canvas, rect), rect.center().y()
            if not self._label:
                canvas.icon(self.icon_name, rect.center(), colour, 18)
                return
            rect.adjust(self._padding(), 0, -self._padding(), 0)
            if self.icon_name:
                canvas.icon(self.icon_name, QPointF(rect.left() + 8, middle), colour)
                rect.adjust(21, 0, 0, 0)
            if self._after:
                canvas.icon(self._after, QPointF(rect.right() - 5, middle), colour, 13)
                rect.adjust(0, 0, -16, 0)
            canvas.line(rect, self._label, self._style(), colour)

    def _paint_ground(self, canvas: Canvas, rect: QRectF) -> str:
        """Returns the colour to write on it in."""
        colours, look = canvas.colours, self._look
        radius = rect.height() / 2 if look is Look.CHIP else 7
        colour = colours.text if look in (Look.PLAIN, Look.CHIP) else colours.muted
        if look is Look.PRIMARY:
            canvas.fill(rect, colours.accent, radius)
            colour = colours.on_accent
        elif look is Look.TAB and self.isChecked():
            canvas.fill(QRectF(8, rect.bottom() - 2, rect.width() - 16, 2), colours.accent, 1)
            colour = colours.text
        elif self.word is not None:
            canvas.fill(rect, theme.tint(colours.word(self.word), colours.mark_opacity), radius)
        elif self.isChecked() or (look is Look.CHIP and self._after):
            canvas.fill(rect, colours.selected, radius)
            colour = colours.accent
        elif look in (Look.PLAIN, Look.CHIP):
            canvas.fill(rect, colours.surface, radius)
            canvas.outline(rect, colours.line, radius)
        if self.underMouse() and self.isEnabled():
            if look is not Look.TAB:
                canvas.fill(rect, theme.tint(colours.faint, 0.3 if self.isDown() else 0.16), radius)
            colour = colours.text if colour == colours.muted else colour
        if shows_focus(self):
            canvas.outline(
                rect, colours.text if look is Look.PRIMARY else colours.accent, radius, 2
            )
        return colour

    def _style(self) -> Type:
        strong = {Look.PRIMARY: Type.STRONG, Look.TAB: Type.STRONG, Look.PLAIN: Type.BODY}
        return strong.get(self._look, Type.SMALL)

    def _padding(self) -> int:
        return {Look.PRIMARY: 14, Look.PLAIN: 12, Look.CHIP: 10}.get(self._look, 8)

    def _below(self) -> QPoint:
        return QPoint(0, self.height() + 2)


class Choice(Button):
    """A button that shows one of some values, and offers the others."""

    def __init__(self, name: str, choose: Callable[[str], object], look: Look = Look.PLAIN) -> None:
        super().__init__(name, None, look, after="down")
        self._name, self._choose, self._chosen = name, choose, ""
        self._labels: Mapping[str, str] = {}
        self.offer(self.fill)

    def show_choices(self, labels: Mapping[str, str], chosen: str) -> None:
        """Sets the label of each value, and which is the chosen one."""
        self._labels, self._chosen = labels, chosen
        label = labels.get(chosen, chosen)
        self.set_label(label, f"{self._name}: {label}")

    def fill(self, menu: QMenu) -> None:
        """Lists the values."""
        for value, label in self._labels.items():
            add_item(menu, label, partial(self._choose, value), value == self._chosen)


class Switch(QCheckBox):
    """A check box drawn as a switch. Its label stands elsewhere."""

    def __init__(self, name: str, turn: Callable[[bool], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(42, 26)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: turn(self.isChecked()))

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas, is_on = Canvas(painter), self.isChecked()
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            colours = canvas.colours
            canvas.fill(QRectF(3, 3, 36, 20), colours.accent if is_on else colours.faint, 10)
            canvas.fill(QRectF(21 if is_on else 5, 5, 16, 16), "#ffffff", 8)
            if shows_focus(self):
                canvas.outline(QRectF(self.rect()), colours.accent, 12, 2)


def show_menu(parent: QWidget, position: QPoint, fill: Callable[[QMenu], None]) -> None:
    """Opens a menu at a point of the screen, without waiting for it."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setAccessibleName(parent.accessibleName())
    fill(menu)
    window = parent.window().geometry()
    position.setX(max(window.left(), min(position.x(), window.right() - menu.sizeHint().width())))
    menu.popup(position)


def add_item(
    menu: QMenu,
    label: str,
    action: Callable[[], object] | None,
    checked: bool | None = None,
    keys: str = "",
) -> None:
    """Adds an entry, which is disabled if it has no action. `keys` only names its shortcut."""
    text = without_mnemonic(label if len(label) < 80 else label[:79] + "…")
    shortcut = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
    item = menu.addAction(f"{text}\t{shortcut}" if keys else text)
    item.setCheckable(checked is not None)
    item.setChecked(bool(checked))
    item.setEnabled(action is not None)
    if action:
        item.triggered.connect(lambda: action())
