"""A list of blocks that paint themselves: the model, delegate and view of the smaller panes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from deskfind.ui.look import theme
from deskfind.ui.look.canvas import RIGHT, Canvas, Marks, text_height, text_width
from deskfind.ui.look.controls import show_menu
from deskfind.ui.look.keys import ENTER_KEYS, shows_focus
from deskfind.ui.look.theme import Type
from deskfind.ui.wording import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


@dataclass
class Block:
    """One row. Its `text` says in words all that it shows, for screen readers."""

    text: str
    action: Callable[[], object] | None = field(default=None, kw_only=True)
    fill_menu: Callable[[QMenu], None] | None = field(default=None, kw_only=True)
    tip: str = field(default="", kw_only=True)

    def height(self, width: float) -> int:
        """Its height at a width."""
        return theme.line_height() + 9

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        """Draws it."""
        raise NotImplementedError

    def press(self, x: float) -> None:
        """Answers a click at a distance from its left edge."""
        if self.action:
            self.action()

    def unfold(self, is_open: bool) -> None:
        """Answers the Right and Left keys."""


@dataclass
class Heading(Block):
    """The title of the blocks below, with an optional remark at the right."""

    remark: str = ""

    def height(self, width: float) -> int:
        return theme.line_height() + 20

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        rect = rect.adjusted(0, 12, 0, 0)
        used = canvas.line(rect, self.text, Type.HEADING, canvas.colours.muted)
        rest = rect.adjusted(used + 12, 0, 0, 0)
        canvas.line(rest, self.remark, Type.SMALL, canvas.colours.muted, RIGHT)


@dataclass
class Paragraph(Block):
    """Wrapped text in one of the theme's colours."""

    style: Type = Type.BODY
    tone: str = "text"
    marks: Marks = ()

    def height(self, width: float) -> int:
        return text_height(self.text, width, self.style) + 10

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        colour = getattr(canvas.colours, self.tone)
        canvas.paragraph(rect.adjusted(0, 6, 0, 0), self.text, self.style, colour, self.marks)


class Item(Block):
    """An icon and a name, with a remark at the right and a wrapped note below."""

    def __init__(
        self,
        icon: str,
        name: str,
        note: str,
        remark: str = "",
        action: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(", ".join(filter(None, (name, remark, note))), action=action)
        self._icon, self._name, self._note, self._remark = icon, name, note, remark

    def height(self, width: float) -> int:
        return theme.line_height() + text_height(self._note, width - 28, Type.SMALL) + 12

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        top = QRectF(rect.left() + 28, rect.top() + 6, rect.width() - 28, theme.line_height())
        muted = canvas.colours.muted
        canvas.icon(self._icon, QPointF(rect.left() + 9, top.center().y() + 1), size=18)
        canvas.line(top, self._remark, Type.SMALL, muted, RIGHT)
        room = top.adjusted(0, 0, -text_width(self._remark, Type.SMALL) - 8, 0)
        canvas.line(room, self._name, elide=Qt.TextElideMode.ElideMiddle)
        canvas.paragraph(top.translated(0, top.height()), self._note, Type.SMALL, muted)


class BlockModel(QAbstractListModel):
    """Holds the blocks."""

    blocks: Sequence[Block] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.blocks)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.blocks[index.row()].tip) or None
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return self.blocks[index.row()].text if is_text else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "BlockList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view = self._view
        return QSize(1, view.blocks[index.row()].height(view.content_width()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, canvas = self._view, Canvas(painter)
        block, rect = view.blocks[index.row()], QRectF(option.rect)
        rect = QRectF(view.margin, rect.top(), view.content_width(), rect.height())
        ground = rect.adjusted(-8, 0, 8, 0)
        if block.action and option.state & QStyle.StateFlag.State_MouseOver:
            canvas.fill(ground, theme.tint(canvas.colours.faint, 0.13), 7)
        block.paint(canvas, rect)
        if option.state & QStyle.StateFlag.State_HasFocus and shows_focus(view):
            canvas.outline(ground, canvas.colours.accent, 7, 1.5)


class BlockList(QListView):
    """Shows blocks. A click, Enter or Space acts on one, and the arrow keys move and unfold."""

    def __init__(self, name: str, margin: int = 18) -> None:
        super().__init__()
        self.margin = margin
        self._model = BlockModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(20)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def blocks(self) -> Sequence[Block]:
        """What is shown."""
        return self._model.blocks

    def content_width(self) -> int:
        """The scroll bar lies in the margin, so nothing wraps anew when it comes or goes."""
        return max(self.width() - 2 * self.margin, 60)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Replaces the blocks, and keeps the scroll position and the keyboard's row."""
        position, current = self.verticalScrollBar().value(), self.currentIndex().row()
        self._model.beginResetModel()
        self._model.blocks = blocks
        self._model.endResetModel()
        self.doItemsLayout()
        index = self._model.index(min(current, len(blocks) - 1))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(QPoint(0, event.position().toPoint().y()))
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self._act(
                index.row(),
                partial(self.blocks[index.row()].press, event.position().x() - self.margin),
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has acted already."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        index, key = self.currentIndex(), event.key()
        block = self.blocks[index.row()] if index.isValid() else None
        if block and block.action and key in (*ENTER_KEYS, Qt.Key.Key_Space):
            self._act(index.row(), block.action)
        elif block and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._act(index.row(), partial(block.unfold, key == Qt.Key.Key_Right))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if index.isValid() and (fill := self.blocks[index.row()].fill_menu):
            show_menu(self, event.globalPos(), fill)

    def _act(self, number: int, action: Callable[[], object]) -> None:
        """If the block opens into more, brings the first of those into sight."""
        count = len(self.blocks)
        action()
        if len(self.blocks) > count:
            self.scrollTo(self._model.index(number + 1))
            self.scrollTo(self._model.index(number))
