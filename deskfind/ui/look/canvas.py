"""Paints the few shapes that all custom controls are made of. Text is always plain."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPen,
    QPixmap,
    QPixmapCache,
    QTextLayout,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer

from deskfind.ui.look import theme
from deskfind.ui.look.theme import Type
from deskfind.ui.look.utf16 import utf16_offsets
from deskfind.ui.resources import resource

LEFT = Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignRight
CENTRE = Qt.AlignmentFlag.AlignHCenter
Marks = Sequence[tuple[int, int, int]]
"""Each a start and an end in code points, and the number of the query's word."""


def text_width(text: str, style: Type = Type.BODY) -> float:
    """How wide `Canvas.line` needs its rectangle to be."""
    return theme.metrics(style).horizontalAdvance(text) + 1


def text_height(text: str, width: float, style: Type = Type.BODY) -> int:
    """How high `Canvas.paragraph` will be."""
    return _lay_out(text, width, style, None).lineCount() * theme.line_height(style)


def _lay_out(text: str, width: float, style: Type, most_lines: int | None) -> QTextLayout:
    layout, option = QTextLayout(text, theme.font(style)), QTextOption()
    modes = QTextOption.WrapMode
    option.setWrapMode(
        modes.WrapAnywhere if most_lines == 1 else modes.WrapAtWordBoundaryOrAnywhere
    )
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    step, count = theme.line_height(style), 0
    while count != most_lines and (line := layout.createLine()).isValid():
        count += 1
        line.setLineWidth(width - (text_width("…", style) if count == most_lines else 0))
        line.setPosition(QPointF(0, round(step * (count - 0.5) - line.height() / 2)))
    layout.endLayout()
    return layout


class Canvas:
    """A painter with the theme's colours at hand."""

    def __init__(self, painter: QPainter) -> None:
        self.painter, self.colours = painter, theme.current()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def fill(self, rect: QRectF, colour: str | QColor, radius: float = 0) -> None:
        """A filled, rounded rectangle."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawRoundedRect(rect, radius, radius)

    def outline(self, rect: QRectF, colour: str, radius: float, width: float = 1) -> None:
        """A border just inside the rectangle."""
        self.painter.setPen(QPen(QColor(colour), width))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        half = width / 2
        self.painter.drawRoundedRect(rect.adjusted(half, half, -half, -half), radius, radius)

    def bar(self, track: QRectF, pieces: Iterable[tuple[float, float, str]]) -> None:
        """A track with pieces on it, each a start and a length as shares of it, and a colour."""
        radius = min(3, track.height() / 2)
        self.fill(track, theme.tint(self.colours.faint, 0.17), radius)
        for start, length, colour in pieces:
            left = track.left() + track.width() * min(start, start + length)
            if length:
                width = max(2, track.width() * abs(length))
                self.fill(QRectF(left, track.top(), width, track.height()), colour, radius)

    def line(
        self,
        rect: QRectF,
        text: str,
        style: Type = Type.BODY,
        colour: str = "",
        align: Qt.AlignmentFlag = LEFT,
        elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
    ) -> float:
        """One line, centred in the height and shortened to fit. Returns its width."""
        text = theme.metrics(style).elidedText(text, elide, rect.width())
        self.painter.setFont(theme.font(style))
        self.painter.setPen(QColor(colour or self.colours.text))
        flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        self.painter.drawText(rect, flags, text)
        return text_width(text, style)

    def paragraph(
        self,
        rect: QRectF,
        text: str,
        style: Type = Type.BODY,
        colour: str = "",
        marks: Marks = (),
        most_lines: int | None = None,
    ) -> None:
        """Wrapped text from the top of the rectangle, with the marks in their words' colours."""
        layout, units = _lay_out(text, rect.width(), style, most_lines), utf16_offsets(text)
        origin, end = rect.topLeft(), 0
        for line in map(layout.lineAt, range(layout.lineCount())):
            begin, end = end, end + line.textLength()
            for start, stop, word in marks:
                low, high = max(units(start), begin), min(units(stop), end)
                # A match in right-to-left text may lie in several runs.
                for run in line.glyphRuns(low, high - low) if low < high else ():
                    box = run.boundingRect()
                    box = QRectF(box.left() - 1.5, line.y(), box.width() + 3, line.height())
                    shade = theme.tint(self.colours.word(word), self.colours.mark_opacity)
                    for layer in (self.colours.surface, shade):  # The same on a selected row.
                        self.fill(box.translated(origin), layer, 3)
        self.painter.setPen(QColor(colour or self.colours.text))
        layout.draw(self.painter, origin)
        if end < units(len(text)):
            self.painter.setFont(theme.font(style))
            after = QPointF(line.naturalTextWidth(), line.y() + line.ascent())
            self.painter.drawText(origin + after, "…")

    def icon(self, name: str, centre: QPointF, colour: str = "", size: int = 16) -> None:
        """One of the icons in resources/icons, sharp at any scale."""
        colour, ratio = colour or self.colours.muted, self.painter.device().devicePixelRatioF()
        key, pixmap = f"{name} {colour} {size} {ratio}", QPixmap()
        if not QPixmapCache.find(key, pixmap):
            drawing = resource(f"icons/{name}.svg").read_bytes()
            pixmap = QPixmap(round(size * ratio), round(size * ratio))
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                QSvgRenderer(drawing.replace(b"currentColor", colour.encode())).render(painter)
            pixmap.setDevicePixelRatio(ratio)
            QPixmapCache.insert(key, pixmap)
        self.painter.drawPixmap(round(centre.x() - size / 2), round(centre.y() - size / 2), pixmap)
