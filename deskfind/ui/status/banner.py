"""Shows an error across the window, and logs it. The window then goes on."""

import time
import traceback
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskfind.errors import DamagedIndexError, DeskfindError
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.canvas import Canvas
from deskfind.ui.look.controls import Button, Label, Look
from deskfind.ui.look.layouts import row
from deskfind.ui.wording import short_path

_LARGEST_LOG = 1 << 20


def log_error(log: Path, error: BaseException) -> None:
    """Appends the error with its traceback. A full disk must not make one error two."""
    entry = time.strftime("%Y-%m-%d %H:%M:%S\n") + "".join(traceback.format_exception(error))
    with suppress(OSError):
        is_full = log.exists() and log.stat().st_size > _LARGEST_LOG
        with open(log, "w" if is_full else "a", encoding="utf-8", errors="replace") as file:
            file.write(entry + "\n")


class Banner(QWidget):
    """It stays until it is dismissed."""

    def __init__(self, log: Path) -> None:
        super().__init__()
        self._log = log
        self.text = Label(wrap=True)
        dismiss = Button(tr("Dismiss"), self.hide, Look.ICON, "close")
        self.setLayout(row(self.text, dismiss, margins=(50, 4, 18, 12), grow=self.text))
        self.hide()

    def report(self, error: BaseException) -> None:
        """Logs and shows an error."""
        log_error(self._log, error)
        said = str(error)[:500]
        if isinstance(error, DamagedIndexError):
            said = tr("Part of the index was damaged. It is being rebuilt from your files.")
        elif not isinstance(error, DeskfindError | OSError):
            said = tr("Something went wrong ({}). The details are in {}.").format(
                f"{type(error).__name__}: {said}", short_path(str(self._log))
            )
        self.text.setText(said)
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas, card = Canvas(painter), QRectF(self.rect()).adjusted(14, 0, -12, -8)
            canvas.fill(card, theme.tint(canvas.colours.word(0), 0.2), 9)
            canvas.icon("warning", QPointF(32, card.center().y()), canvas.colours.warning, 18)
