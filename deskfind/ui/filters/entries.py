"""The rows of the side pane, and the counting behind them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from deskfind.search.folders import FolderCounts
from deskfind.ui.look.blocks import Block
from deskfind.ui.look.canvas import RIGHT, Canvas
from deskfind.ui.look.theme import Type

_INDENT = 12
_MOST_SUBFOLDERS = 200
_MOST_UNASKED = 8


class Branch(NamedTuple):
    """A folder in the tree."""

    path: str
    hits: int
    depth: int
    is_open: bool | None
    """None where it has no subfolders with hits."""


def branches(
    counts: FolderCounts, roots: Sequence[str], opened: Mapping[str, bool], chosen: str
) -> list[Branch]:
    """The tree from top to bottom. It opens by itself towards the chosen folder."""
    from deskfind.indexer.scope import contains

    def walk(path: str, count: int, depth: int) -> Iterator[Branch]:
        children = counts.children(path) if count else []
        is_small = not depth and len(children) * len(roots) <= _MOST_UNASKED
        is_open = opened.get(path, is_small or bool(chosen and contains(path, chosen)))
        yield Branch(path, count, depth, is_open if children else None)
        if is_open:
            largest = set(sorted(children, key=lambda child: -child.count)[:_MOST_SUBFOLDERS])
            for child in children:
                if child in largest or contains(child.value, chosen):
                    yield from walk(child.value, child.count, depth + 1)

    return [branch for root in roots for branch in walk(root, counts.count(root), 0)]


@dataclass
class Entry(Block):
    """A filter or saved search, with the number of hits that it would leave."""

    label: str
    icon: str
    count: int | None = None
    is_chosen: bool = False
    depth: int = 0
    is_open: bool | None = None
    set_open: Callable[[bool], object] | None = None

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        colours = canvas.colours
        quiet = colours.accent if self.is_chosen else colours.muted
        if self.is_chosen:
            canvas.fill(rect.adjusted(-8, 1, 8, -1), colours.selected, 7)
        left = rect.left() + self._indent()
        icon = self.icon if self.is_open is None else "down" if self.is_open else "right"
        canvas.icon(icon, QPointF(left + 8, rect.center().y()), quiet)
        count = "" if self.count is None else f"{self.count:,}"
        right = rect.right() - canvas.line(rect, count, Type.SMALL, quiet, RIGHT) - 6
        colour = quiet if self.is_chosen or self.count == 0 else colours.text
        room = QRectF(left + 24, rect.top(), right - left - 24, rect.height())
        canvas.line(room, self.label, Type.STRONG if self.is_chosen else Type.BODY, colour)

    def press(self, x: float) -> None:
        if self.is_open is not None and x < self._indent() + 21:
            self.unfold(not self.is_open)
        else:
            super().press(x)

    def unfold(self, is_open: bool) -> None:
        if self.set_open and self.is_open is not None:
            self.set_open(is_open)

    def _indent(self) -> int:
        return _INDENT * min(self.depth, 6)
