"""What the window calls each filter."""

import re

from PySide6.QtCore import QDate, QLocale

from deskfind.search.facets import SIZES
from deskfind.ui.language import tr
from deskfind.ui.wording import folder_name


def filter_label(name: str, value: str) -> str:
    """A filter's value as the side pane and the chips show it."""
    if name == "dir":
        return folder_name(value)
    if name == "date":
        return _period(value)
    return (_kinds() if name == "type" else _sizes()).get(value, f"{name}:{value}")


def _kinds() -> dict[str, str]:
    return {
        "pdf": tr("PDF"),
        "document": tr("Documents"),
        "spreadsheet": tr("Spreadsheets"),
        "presentation": tr("Presentations"),
        "mail": tr("Mail"),
        "text": tr("Text"),
        "code": tr("Code"),
        "web": tr("Web pages"),
        "book": tr("Books"),
        "archive": tr("Archives"),
        "picture": tr("Pictures"),
        "audio": tr("Audio"),
        "video": tr("Video"),
        "other": tr("Other"),
    }


def _sizes() -> dict[str, str]:
    labels = (
        tr("Under 10 KB"),
        tr("10 to 100 KB"),
        tr("100 KB to 1 MB"),
        tr("1 to 10 MB"),
        tr("10 MB or more"),
    )
    return dict(zip(SIZES, labels, strict=True))


def _period(value: str) -> str:
    if month := re.fullmatch(r"(\d{4})-(\d\d)", value):
        return QLocale().toString(QDate(int(month[1]), int(month[2]), 1), tr("MMM yyyy"))
    open_ended = {"<=": tr("Up to {}"), ">=": tr("From {}")}.get(value[:2])
    return open_ended.format(value[2:]) if open_ended else value
