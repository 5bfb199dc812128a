"""The drawings of the breakdown: bars, factors, the saturation curve and clauses."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF

from deskfind.search import formulas, telling
from deskfind.search.parts import Part
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.blocks import Block
from deskfind.ui.look.canvas import CENTRE, RIGHT, Canvas, text_height
from deskfind.ui.look.theme import Type, line_height

Piece = tuple[float, float, int | None]
"""A start and a length as shares of the scale, and the word whose colour it has."""
_INSET = 18
_PADDING = 12
_CURVE = 64
_STEPS = 48


@dataclass
class Bar(Block):
    """A label and a value above one track for each list of pieces."""

    label: str
    value: str
    tracks: Sequence[Sequence[Piece]]
    is_open: bool | None = None
    """None where there is nothing to open."""
    is_total: bool = False

    def height(self, width: float) -> int:
        return line_height() + 12 * len(self.tracks) + 10 + 12 * self.is_total

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        colours, style = canvas.colours, Type.STRONG if self.is_total else Type.BODY
        if self.is_total:
            canvas.fill(QRectF(rect.left(), rect.bottom() - 4, rect.width(), 1), colours.line)
        line = QRectF(rect.left() + _INSET, rect.top() + 4, rect.width() - _INSET, line_height())
        if self.is_open is not None:
            centre = QPointF(rect.left() + 5, line.center().y())
            canvas.icon("down" if self.is_open else "right", centre, size=14)
        used = canvas.line(line, self.value, Type.STRONG, align=RIGHT)
        canvas.line(line.adjusted(0, 0, -used - 10, 0), self.label, style)
        for index, pieces in enumerate(self.tracks):
            track = QRectF(line.left(), line.bottom() + 3 + 12 * index, line.width(), 8)
            if len(self.tracks) > 1:
                letter = QRectF(rect.left(), track.top() - 4, _INSET, 16)
                canvas.line(letter, "AB"[index], Type.HEADING, colours.muted)
            canvas.bar(track, [(start, n, colours.word(word)) for start, n, word in pieces])

    def unfold(self, is_open: bool) -> None:
        if self.action and self.is_open is not None and is_open != self.is_open:
            self.action()


class Factors(Block):
    """A part as the product of its factors, with the curve that the file lies on."""

    def __init__(self, part: Part) -> None:
        self._part, self._factors = part, telling.factors(part)
        self._formula = telling.formula(part)
        self._has_curve = bool(part.basis and part.basis.scheme == "bm25" and part.basis.k1)
        said = [f"{name} {value:.3f} {counts}".strip() for name, value, counts in self._factors]
        super().__init__("; ".join([*said, self._formula]))

    def height(self, width: float) -> int:
        inner = width - _INSET - 2 * _PADDING
        curve = (_CURVE + line_height(Type.SMALL) + 20) * self._has_curve
        table = (line_height() + 3) * len(self._factors) + 8 * bool(self._factors)
        return table + curve + text_height(self._formula, inner, Type.SMALL) + 2 * _PADDING + 6

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        colours, card = canvas.colours, rect.adjusted(_INSET, 2, 0, -6)
        canvas.fill(card, theme.tint(colours.faint, 0.1), 9)
        line = card.adjusted(_PADDING, _PADDING - 2, -_PADDING, 0)
        line.setHeight(line_height() + 3)
        unit = theme.metrics(Type.BODY).horizontalAdvance("0")
        for index, (name, value, counts) in enumerate(self._factors):
            canvas.line(line, "×" if index else "", Type.BODY, colours.muted)
            number = QRectF(line.left() + unit, line.top(), 5.6 * unit, line.height())
            canvas.line(number, f"{value:.3f}", Type.STRONG, align=RIGHT)
            rest = line.adjusted(7.6 * unit, 0, 0, 0)
            used = canvas.line(rest, counts, Type.SMALL, colours.muted, RIGHT)
            canvas.line(rest.adjusted(0, 0, -used - 4, 0), name)
            line.translate(0, line.height())
        line.translate(0, 8 * bool(self._factors))
        if self._has_curve:
            self._paint_curve(canvas, QRectF(line.left(), line.top() + 6, line.width(), _CURVE))
            line.translate(0, _CURVE + line_height(Type.SMALL) + 20)
        canvas.paragraph(line, self._formula, Type.SMALL, colours.muted)

    def _paint_curve(self, canvas: Canvas, plot: QRectF) -> None:
        """What each further mention would add to a file of this length."""
        part, basis, painter = self._part, self._part.basis, canvas.painter
        assert basis
        colours, most = canvas.colours, max(10, -(-part.count * 3 // 20) * 10)
        colour = colours.word(part.word)

        def point(count: float) -> QPointF:
            numbers = (float(part.words), basis.average_words, basis.k1, basis.b)
            share = count and formulas.saturation(count, *numbers) / (basis.k1 + 1)
            return plot.bottomLeft() + QPointF(plot.width() * count / most, -plot.height() * share)

        curve = [point(most * (step / _STEPS) ** 2) for step in range(_STEPS + 1)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(colour, 0.14))
        painter.drawPolygon(QPolygonF([*curve, plot.bottomRight()]))
        here = point(float(part.count))
        painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DotLine))
        painter.drawLine(plot.topLeft(), plot.topRight())
        painter.drawLine(here, QPointF(here.x(), plot.bottom()))
        painter.setPen(QPen(QColor(colour), 2))
        painter.drawPolyline(QPolygonF(curve))
        dot = QRectF(here.x() - 5.5, here.y() - 5.5, 11, 11)
        canvas.fill(dot, colours.surface, 5.5)
        canvas.fill(dot.adjusted(1.5, 1.5, -1.5, -1.5), colours.text, 4)
        note = QRectF(here.x() + 8, here.y() + 4, plot.right() - here.x() - 8, line_height())
        note.moveTop(min(note.top(), plot.bottom() - note.height()))
        canvas.line(note, tr("this file"), Type.SMALL)
        axis = QRectF(plot.left(), plot.bottom() + 3, plot.width(), line_height(Type.SMALL))
        canvas.line(axis, "0", Type.SMALL, colours.muted)
        canvas.line(axis, tr("each mention adds less"), Type.SMALL, colours.muted, CENTRE)
        canvas.line(axis, f"{most:,}", Type.SMALL, colours.muted, RIGHT)


@dataclass
class ClauseLine(Block):
    """One clause of the Boolean expression, marked met or not."""

    label: str
    is_met: bool
    depth: int

    def height(self, width: float) -> int:
        return text_height(self.label, width - self._indent() - 22) + 5

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        colours = canvas.colours
        for level in range(min(self.depth, 8)):
            canvas.fill(
                QRectF(rect.left() + 18 * level + 7, rect.top(), 1, rect.height()), colours.line
            )
        rect = rect.adjusted(self._indent(), 2, 0, 0)
        icon, colour = ("check", colours.good) if self.is_met else ("close", colours.bad)
        canvas.icon(icon, QPointF(rect.left() + 7, rect.top() + line_height() / 2), colour, 15)
        tone = colours.text if self.is_met else colours.muted
        canvas.paragraph(rect.adjusted(22, 0, 0, 0), self.label, Type.BODY, tone)

    def _indent(self) -> int:
        return 18 * min(self.depth, 8)
