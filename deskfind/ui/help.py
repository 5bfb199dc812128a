"""The help page: the query language, then the keys."""

from PySide6.QtGui import QColor, QTextCursor, QTextLength, QTextTable, QTextTableFormat
from PySide6.QtWidgets import QTextBrowser, QWidget

from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.controls import Button
from deskfind.ui.look.dialogs import Dialog
from deskfind.ui.look.layouts import column, row, rule
from deskfind.ui.resources import resource


def _keys() -> str:
    rows = {
        "Up, Down": tr("Move through the results; with Shift, select more"),
        "Enter": tr("Open"),
        "Ctrl+Enter": tr("Show in folder"),
        "Ctrl+C": tr("Copy path"),
        "F3, Shift+F3": tr("Next and previous match"),
        "Ctrl+1, 2, 3": tr("Preview, Why this result, Details"),
        "Ctrl+J": tr("All actions for the selected result"),
        "Ctrl+L": tr("Back to the search field"),
        "Esc": tr("Clear the text, then the filters"),
        "Ctrl+R, Ctrl+G": tr("History; build a search"),
        "Ctrl+S, Ctrl+Shift+E": tr("Save the search; export all hits"),
        "F10": tr("Menu"),
    }
    head = f"\n\n## {tr('Keys')}\n\n| {tr('Key')} | {tr('Does')} |\n|---|---|\n"
    return head + "".join(f"| {keys} | {does} |\n" for keys, does in rows.items())


class HelpDialog(Dialog):
    """It shows docs/query-language.md, and follows no link."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Help"))
        self.page = page = QTextBrowser(openLinks=False)
        page.setAccessibleName(tr("Help"))
        page.setFrameShape(QTextBrowser.Shape.NoFrame)
        page.document().setDocumentMargin(24)
        page.setMarkdown(resource("query-language.md").read_text(encoding="utf-8") + _keys())
        self._add_air()
        done = row(None, Button(tr("Close"), self.close), margins=(24, 10, 24, 12))
        self.setLayout(column(page, rule(), done))
        self.resize(760, 580)

    def _add_air(self) -> None:
        document = self.page.document()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                style.setCellPadding(6)
                style.setBorderCollapse(True)
                style.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(QColor(theme.current().line))
                frame.setFormat(style)
        for block in map(document.findBlockByNumber, range(1, document.blockCount())):
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(24)
                spacing.setBottomMargin(8)
                QTextCursor(block).setBlockFormat(spacing)
