"""What the window shows until there is a folder to search."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel

from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Label, Look
from deskfind.ui.look.layouts import column, row
from deskfind.ui.look.theme import Type
from deskfind.ui.wording import folder_name


class Welcome(QFrame):
    """Offers to pick a folder, or to take one of the usual ones."""

    def __init__(
        self, icon: QIcon, pick: Callable[[], object], add: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.setObjectName("surface")
        emblem = QLabel()
        emblem.setPixmap(icon.pixmap(96))
        title = Label(tr("Find anything in your files"), Type.DISPLAY)
        about = tr(
            "Choose a folder, or drop one here. You can search while it is being indexed.\n"
            "Your files are only read, and nothing of them leaves this computer."
        )
        body = Label(about, Type.BODY, "muted")
        for label in (emblem, title, body):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add = Button(tr("Add a folder"), pick, Look.PRIMARY, "add")
        where = QStandardPaths.StandardLocation
        usual = (where.DocumentsLocation, where.DesktopLocation, where.DownloadLocation)
        offers = [
            Button(tr("Add {}").format(folder_name(path)), partial(add, path), Look.FLAT, "folder")
            for path in dict.fromkeys(map(QStandardPaths.writableLocation, usual))
            if os.path.isdir(path)
        ]
        buttons = row(None, self.add, None), row(None, *offers, None)
        self.setLayout(column(None, emblem, 6, title, body, 12, *buttons, 50, None, gap=10))
