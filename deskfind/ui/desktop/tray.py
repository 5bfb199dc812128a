"""The tray icon, for those who want deskfind to stay when its window is closed."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from deskfind.ui.language import tr
from deskfind.ui.look.controls import add_item


class Tray(QSystemTrayIcon):
    """A click brings the window back."""

    def __init__(
        self, window: QWidget, summon: Callable[[], object], leave: Callable[[], object]
    ) -> None:
        super().__init__(window.windowIcon(), window)
        menu = QMenu(window)
        add_item(menu, tr("Search"), summon)
        add_item(menu, tr("Quit"), leave)
        self.setContextMenu(menu)
        self.setToolTip("deskfind")
        self.activated.connect(lambda why: why == self.ActivationReason.Trigger and summon())
