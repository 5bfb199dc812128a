"""A PDF's real pages with the matches drawn on them, or a picture."""

import time
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from deskfind.search.preview import Passage, Preview
from deskfind.search.records import Hit
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.canvas import Canvas
from deskfind.ui.look.layouts import reserve_scroll_bar
from deskfind.ui.preview.drawing import Box, Draw, Drawing
from deskfind.ui.preview.helper import Helper
from deskfind.ui.state.work import Lane, Work, delay

_GAP = 12
_PATIENCE = 20.0
_STUCK = 1.0
"""A drawing that has taken this many seconds does not hold up the next file's."""
_IDLE_MS = 5000
_MOST_MARKS = 500
_NO_BOXES: tuple[Box, ...] = ()


class PageView(QAbstractScrollArea):
    """Every page gets a slot of the same shape, so 5,000 pages cost no more than one."""

    failed = Signal(object)
    match_placed = Signal(bool)
    """Whether the current match could be pointed at on its page."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work, self._helper = work, Helper(_PATIENCE)
        self._source: tuple[Hit, Preview] | None = None
        self.drawn: dict[int, tuple[QImage, tuple[Box, ...]]] = {}
        """By page, from 1."""
        self._widths: dict[int, int] = {}
        self._count, self._shape, self._zoom = 0, 1.414, 1.0
        self._match, self._target = -1, 0
        self._asked_at: float | None = None
        self._idle = delay(self, _IDLE_MS, self._rest)
        self.setAccessibleName(tr("Pages"))
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        reserve_scroll_bar(self)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(32)
        self.destroyed.connect(partial(Helper.close, self._helper))

    @property
    def page(self) -> int:
        """The page in the middle of the view."""
        return self._page_at(self.viewport().height() / 2)

    def show_file(self, hit: Hit, preview: Preview) -> None:
        """Shows a file. If it is the one on show, its pages stay until they are marked anew."""
        is_same = self._source is not None and _version(self._source[0]) == _version(hit)
        pages = {n: (image, _NO_BOXES) for n, (image, _) in self.drawn.items() if is_same}
        self.clear()
        self.drawn = pages
        self._source, self._count = (hit, preview), preview.page_count if hit.kind == "pdf" else 1
        self._match, self._target = -1, 0
        self._lay_out()
        if not is_same:
            self.verticalScrollBar().setValue(0)

    def adopt(self, preview: Preview) -> None:
        """Goes on with the same file from a newer index."""
        self._source = self._source and (self._source[0], preview)

    def clear(self) -> None:
        """Lets go of the file."""
        if self._asked_at and time.monotonic() - self._asked_at > _STUCK:
            self._helper.abandon()
        self._work.cancel("draw")
        self._source, self._count, self._asked_at = None, 0, None
        self.drawn, self._widths = {}, {}
        self._idle.start()

    def go_to(self, match: int, page: int) -> None:
        """Makes a match the current one, and scrolls to it once its page is drawn."""
        self._match, self._target = match, page
        if page not in self.drawn:
            self._scroll_to(self._slot(page).top() - _GAP)
        self._proceed()

    def zoom(self, factor: float) -> None:
        """Enlarges or shrinks the pages, which are never narrower than the view."""
        self._zoom = max(1.0, min(self._zoom * factor, 4.0))
        self._lay_out()
        self._proceed()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            canvas = Canvas(painter)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            canvas.fill(QRectF(self.viewport().rect()), canvas.colours.window)
            for page in self._visible():
                rect = self._frame(page)
                canvas.fill(rect.adjusted(-1, -1, 1, 1), canvas.colours.line, 2)
                if page not in self.drawn:
                    continue
                painter.fillRect(rect, Qt.GlobalColor.white)
                painter.drawImage(rect, self.drawn[page][0])
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
                for box in self.drawn[page][1]:
                    is_current, place = box.number == self._match, _place(box, rect)
                    shade = theme.tint(theme.LIGHT.word(box.word), 0.75 if is_current else 0.4)
                    canvas.fill(place, shade, 2)
                    if is_current:
                        canvas.outline(place.adjusted(-2, -2, 2, 2), theme.LIGHT.text, 3, 1.5)
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        self._proceed()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._draw_next()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.002 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def _width(self) -> int:
        return max(40, round((self.viewport().width() - 2 * _GAP) * self._zoom))

    def _pitch(self) -> int:
        return round(self._width() * self._shape) + _GAP

    def _page_at(self, y: float) -> int:
        return min(self._count, int(self.verticalScrollBar().value() + y) // self._pitch() + 1)

    def _visible(self) -> range:
        return range(max(1, self._page_at(0)), self._page_at(self.viewport().height()) + 1)

    def _slot(self, page: int) -> QRectF:
        top = _GAP + (page - 1) * self._pitch() - self.verticalScrollBar().value()
        return QRectF(
            _GAP - self.horizontalScrollBar().value(), top, self._width(), self._pitch() - _GAP
        )

    def _frame(self, page: int) -> QRectF:
        """The slot, cut to the drawing's own shape. A small picture is not blown up."""
        slot = self._slot(page)
        if page not in self.drawn or not self._source:
            return slot
        size = self.drawn[page][0].size().toSizeF()
        scale = min(slot.width() / size.width(), slot.height() / size.height())
        size *= scale if self._source[0].kind == "pdf" else min(scale, self._zoom)
        left = slot.left() + (slot.width() - size.width()) // 2
        return QRectF(left, slot.top(), round(size.width()), round(size.height()))

    def _lay_out(self) -> None:
        view = self.viewport().size()
        for bar, whole, seen in (
            (self.verticalScrollBar(), self._count * self._pitch() + _GAP, view.height()),
            (self.horizontalScrollBar(), self._width() + 2 * _GAP, view.width()),
        ):
            middle = (bar.value() + bar.pageStep() / 2) / (bar.maximum() + bar.pageStep())
            is_at_start = not bar.value() and bar is self.verticalScrollBar()
            bar.setRange(0, max(0, whole - seen))
            bar.setPageStep(max(seen, 1))
            bar.setValue(0 if is_at_start else round(middle * whole - seen / 2))

    def _scroll_to(self, y: float) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(y))

    def _proceed(self) -> None:
        if self._target in self._widths:
            page, self._target = self._target, 0
            box = next((box for box in self.drawn[page][1] if box.number == self._match), None)
            place, view = _place(box, self._frame(page)) if box else None, self.viewport().rect()
            if place is None:
                self._scroll_to(self._slot(page).top() - _GAP)
            elif not view.adjusted(0, 24, 0, -24).contains(place.toRect()):
                bar = self.horizontalScrollBar()
                bar.setValue(bar.value() + round(place.center().x() - view.width() / 2))
                self._scroll_to(place.top() - view.height() / 3)
            self.match_placed.emit(box is not None or self._match < 0)
        self.viewport().update()
        self._draw_next()

    def _draw_next(self) -> None:
        width = round(self._width() * self.devicePixelRatioF())
        wanted = [page for page in (self._target, *self._visible()) if page]
        stale = [page for page in wanted if self._widths.get(page) != width]
        if self._source and stale and self._asked_at is None and (self._target or self.drawn):
            self._asked_at = time.monotonic()
            self._idle.stop()
            job = partial(_draw, self._helper, *self._source, stale[0], width)
            self._work.ask(
                Lane.DRAW, "draw", job, partial(self._store, stale[0], width), self._fail
            )

    def _store(self, page: int, width: int, drawn: tuple[QImage, tuple[Box, ...]]) -> None:
        if not self.drawn:
            self._shape = min(drawn[0].height() / drawn[0].width(), 20)
            self._lay_out()
        visible = self._visible()
        kept = [n for n in self.drawn if visible.start - 1 <= n <= visible.stop]
        self.drawn = {n: self.drawn[n] for n in kept} | {page: drawn}
        self._widths = {n: w for n, w in self._widths.items() if n in kept} | {page: width}
        self._asked_at = None
        self._idle.start()
        self._proceed()

    def _fail(self, error: Exception) -> None:
        self._asked_at = None
        self.clear()
        self.failed.emit(error)

    def _rest(self) -> None:
        self._work.ask(Lane.DRAW, "rest", self._helper.close)


def _version(hit: Hit) -> object:
    return hit.key, hit.date, hit.size


def _place(box: Box, page: QRectF) -> QRectF:
    left, top = page.left() + box.left * page.width(), page.top() + box.top * page.height()
    rect = QRectF(left, top, box.width * page.width(), box.height * page.height())
    return rect.adjusted(-1.5, -1.5, 1.5, 1.5)


def _draw(
    helper: Helper, hit: Hit, preview: Preview, page: int, width: int
) -> tuple[QImage, tuple[Box, ...]]:
    page = page if hit.kind == "pdf" else 0
    passage = preview.page(page) if page else Passage("", (), ())
    # Plain tuples spare the other process from importing the search engine.
    marks = [(m.start, m.end, m.word, m.number) for m in passage.marks[:_MOST_MARKS]]
    made: Drawing = helper.ask(Draw(hit.path, hit.locator, width, page, passage.text, marks))
    image = QImage(made.pixels, made.width, made.height, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), made.boxes
