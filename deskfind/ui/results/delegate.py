"""Paints a row: icon, name, date, folder, score bar and two lines of snippet."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from deskfind.search.browsing import Row
from deskfind.search.records import Hit, Snippet
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.blocks import Index
from deskfind.ui.look.canvas import CENTRE, RIGHT, Canvas, Marks, text_width
from deskfind.ui.look.theme import Type, line_height
from deskfind.ui.results.model import ResultModel
from deskfind.ui.state.answer import Answer
from deskfind.ui.wording import counted, day, one_line, own_name, size, whereabouts

_BAR_WIDTH = 52
_LONGEST_LEAD = 36
_KIND_TONES = {"pdf": "bad", "document": "accent", "spreadsheet": "good", "presentation": "warning"}


def row_height() -> int:
    """Every row has it."""
    return line_height(Type.NAME) + line_height(Type.SMALL) + 2 * line_height() + 21


def copies_badge(rect: QRectF, row: Row) -> tuple[QRectF, str]:
    """The place and text of the badge that counts a row's identical copies."""
    text = counted(row.copies, tr("+{} copy"), tr("+{} copies"))
    line, width = _lines(rect)[1], text_width(text, Type.SMALL) + 14
    return QRectF(line.right() - _BAR_WIDTH - 8 - width, line.top(), width, line.height()), text


def snippet_line(hit: Hit, snippet: Snippet) -> tuple[str, Marks]:
    """A snippet after its page, cut so that its first match is in sight."""
    where = snippet.label
    if snippet.page and (hit.kind != "spreadsheet" or not where):
        page = tr("slide {}") if hit.kind == "presentation" else tr("p. {}")
        where = ", ".join(filter(None, (page.format(snippet.page), where)))
    prefix, cut = f"{where}  ·  " if where else "", 0
    if snippet.marks and snippet.marks[0][0] > _LONGEST_LEAD:
        cut = snippet.marks[0][0] - _LONGEST_LEAD
        cut = snippet.text.find(" ", cut, snippet.marks[0][0]) + 1 or cut
        prefix += "…"
    prefix = one_line(prefix)
    shift, words = len(prefix) - cut, zip(snippet.marks, snippet.words, strict=True)
    marks = [(start + shift, end + shift, word) for (start, end), word in words]
    return prefix + one_line(snippet.text[cut:]), marks


def _lines(rect: QRectF) -> tuple[QRectF, QRectF, QRectF]:
    name = QRectF(rect.left() + 58, rect.top() + 9, rect.width() - 74, line_height(Type.NAME))
    folder = QRectF(name.left(), name.bottom(), name.width(), line_height(Type.SMALL))
    return name, folder, QRectF(name.left(), folder.bottom() + 3, name.width(), line_height())


class ResultDelegate(QStyledItemDelegate):
    """It highlights exactly the ranges that the engine matched."""

    def __init__(self, model: ResultModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        canvas, rect = Canvas(painter), QRectF(option.rect)
        colours, card = canvas.colours, rect.adjusted(6, 1, -4, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            canvas.fill(card, colours.selected, 9)
        elif option.state & QStyle.StateFlag.State_MouseOver:
            canvas.fill(card, theme.tint(colours.faint, 0.09), 9)
        if option.state & QStyle.StateFlag.State_HasFocus:
            canvas.outline(card, colours.accent, 9)
        row, answer = self._model.row(index.row()), self._model.answer
        if row is None or answer is None:
            for line, share in zip(_lines(rect), (0.4, 0.25, 0.9), strict=True):
                canvas.fill(line.adjusted(0, 5, -line.width() * (1 - share), -5), colours.hover, 4)
            return
        tile = QRectF(rect.left() + 16, rect.top() + 11, 32, 32)
        tone = getattr(colours, _KIND_TONES.get(row.hit.kind, "muted"))
        canvas.fill(tile, theme.tint(tone, 0.12), 8)
        canvas.icon(row.hit.kind, tile.center(), tone, 18)
        for marked, icon, colour in (
            (answer.options.relevant, "relevant", colours.good),
            (answer.options.not_relevant, "irrelevant", colours.bad),
        ):
            if row.hit.key in marked:
                canvas.icon(icon, tile.center() + QPointF(0, 34), colour)
        name, folder, snippet = _lines(rect)
        date_width = canvas.line(name, day(row.hit.date), Type.SMALL, colours.muted, RIGHT)
        shown = own_name(row.hit)
        cut = len(row.hit.name) - len(shown)
        marks = [(max(m[0] - cut, 0), m[1] - cut, m[2]) for m in row.name_marks if m[1] > cut]
        name.adjust(0, 0, -date_width - 8, 0)
        canvas.paragraph(name, one_line(shown), Type.NAME, "", marks, 1)
        _paint_folder_line(canvas, rect, folder, row, answer)
        _paint_snippets(canvas, snippet, row.hit)


def _paint_folder_line(
    canvas: Canvas, rect: QRectF, line: QRectF, row: Row, answer: Answer
) -> None:
    colours, hit = canvas.colours, row.hit
    end = QRectF(line.right() - _BAR_WIDTH, line.top(), _BAR_WIDTH, line.height())
    if answer.best_score > 0 and answer.ranking.plan.sort != "size":
        shares: dict[int | None, float] = {}
        for part in hit.explanation.parts:
            shares[part.word] = shares.get(part.word, 0) + max(part.value, 0)
        scale = max(hit.score, 0) / answer.best_score / (sum(shares.values()) or 1)
        # Each piece starts at the left and the shorter lie on top, so the bar has no seams.
        pieces, length = [], 0.0
        for word in sorted(shares, key=lambda word: (word is None, word)):
            length += shares[word] * scale
            pieces.append((0.0, length, colours.word(word)))
        canvas.bar(QRectF(end.left(), end.center().y() - 2, _BAR_WIDTH, 4), reversed(pieces))
    else:
        canvas.line(end.adjusted(-8, 0, 0, 0), size(hit.size), Type.SMALL, colours.muted, RIGHT)
    line.setRight(end.left() - 8)
    if row.copies:
        badge, text = copies_badge(rect, row)
        canvas.fill(badge, theme.tint(colours.faint, 0.18), badge.height() / 2)
        canvas.line(badge, text, Type.SMALL, colours.muted, CENTRE)
        line.setRight(badge.left() - 6)
    if hit.offline:
        line.adjust(canvas.line(line, tr("Offline"), Type.HEADING, colours.warning) + 8, 0, 0, 0)
    folder = whereabouts(hit, answer.settings.folders)
    canvas.line(line, folder, Type.SMALL, colours.muted, elide=Qt.TextElideMode.ElideMiddle)


def _paint_snippets(canvas: Canvas, line: QRectF, hit: Hit) -> None:
    shown = hit.snippets[:2]
    if not shown:
        canvas.line(line, tr("Searchable by name"), Type.BODY, canvas.colours.faint)
    for snippet in shown:
        text, marks = snippet_line(hit, snippet)
        colour = "" if marks else canvas.colours.muted
        canvas.paragraph(line, text, Type.BODY, colour, marks, 2 // len(shown))
        line.translate(0, line.height())
