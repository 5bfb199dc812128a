"""deskfind's place on the desktop: the tray, the application menu and login."""

from functools import partial

from PySide6.QtWidgets import QSystemTrayIcon

from deskfind import __version__
from deskfind.ui.desktop.launchers import Launcher
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Switch
from deskfind.ui.look.layouts import Item
from deskfind.ui.settings.page import Page, remark, setting
from deskfind.ui.wording import short_path


class DesktopPage(Page):
    """The menu and login switches show whether their files exist."""

    def build(self) -> list[Item]:
        home = self.library.home
        self.tray = Switch(tr("Stay in the tray"), lambda on: self.indexing.configure(tray=on))
        tray = tr("Closing the window leaves deskfind running and the index current.")
        if not QSystemTrayIcon.isSystemTrayAvailable():
            tray = tr("This desktop has no tray just now, so closing the window still quits.")
        items: list[Item] = [setting(tr("Stay in the tray"), tray, self.tray)]
        self._launchers = {}
        for at_login, title, about in (
            (
                True,
                tr("Start at login"),
                tr("With the tray, it starts without showing its window."),
            ),
            (False, tr("Show in the application menu"), tr("For an install by pip or pipx.")),
        ):
            launcher = Launcher(home, at_login=at_login)
            self._launchers[launcher] = Switch(title, partial(self._set_present, launcher))
            items.append(setting(title, about, self._launchers[launcher]))
        key = tr(
            "Give the command “deskfind” a key in your desktop's settings to summon the window."
        )
        about = tr("deskfind {} keeps its index in {}.").format(
            __version__, short_path(str(home.data))
        )
        return [*items, setting(tr("Shortcut key"), key), None, remark(about)]

    def follow(self) -> None:
        self.tray.setChecked(self.indexing.settings.tray)
        for launcher, switch in self._launchers.items():
            switch.setChecked(launcher.path.exists())

    def _set_present(self, launcher: Launcher, present: bool) -> None:
        self.indexing.chore(tr("Saving…"), partial(launcher.set_present, present))
