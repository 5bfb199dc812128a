"""Opens the window, or raises the one that is open."""

import builtins
import gc
import os
import sys
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from deskfind.errors import DeskfindError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from deskfind import Library

_SWITCH_SECONDS = 0.0005
"""Each of Qt's calls into Python waits this long at most for a thread that is searching."""


def main(arguments: list[str]) -> int:
    """Returns the exit status when the window has quit."""
    gc.disable()  # Starting makes many objects and no garbage.
    try:
        return _run(_application(), arguments)
    except ImportError as error:
        return _explain(str(error))
    except OSError as error:
        print(f"deskfind: {error}", file=sys.stderr)
        return 2


def _application() -> "QApplication":
    plain_import = builtins.__import__
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    # PySide's hook reads and keeps the source of every later import, to look for a feature
    # that deskfind does not use. That would cost a tenth of the launch, and of the memory.
    builtins.__import__ = plain_import

    def hear(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort as soon as this returns.
            os._exit(_explain(f"{' '.join(heard)} {message.splitlines()[0]}"))
        heard.append(message)

    heard: list[str] = []
    qInstallMessageHandler(hear)
    QApplication.setApplicationName("deskfind")
    QApplication.setDesktopFileName("deskfind")
    app = QApplication(["deskfind"])
    qInstallMessageHandler(None)
    app.setQuitOnLastWindowClosed(False)
    return app


def _explain(cause: str) -> int:
    from deskfind.ui.desktop.requirements import advice

    print(advice(cause), file=sys.stderr, flush=True)
    return 2


def _run(app: "QApplication", arguments: list[str]) -> int:
    from deskfind.storage.home import Home
    from deskfind.ui.desktop.instance import Instance

    home = Home()
    home.create()
    instance = Instance(home)
    if not instance.claim():
        return 0

    from deskfind.ui.language import load_translation
    from deskfind.ui.look import theme
    from deskfind.ui.window import MainWindow

    load_translation(app)
    theme.follow_system(app)
    window = MainWindow(home)
    if not arguments:
        window.appear()

    from deskfind import Library

    sys.setswitchinterval(_SWITCH_SECONDS)
    with Library() as library, ExitStack() as cleanup:

        def open_to_the_system() -> None:
            from deskfind.ui.desktop.signals import leaving_on_signal

            cleanup.enter_context(leaving_on_signal(window.quit))
            instance.listen(window.summon)

        cleanup.callback(instance.release)
        cleanup.callback(setattr, sys, "excepthook", sys.excepthook)
        workspace = window.open(library)
        sys.excepthook = lambda kind, error, trace: workspace.report(error)
        workspace.started.connect(open_to_the_system)
        window.finished.connect(app.exit)
        app.aboutToQuit.connect(window.quit)
        if arguments and not _stays_in_tray(library):
            window.show()
        gc.freeze()
        gc.enable()
        return app.exec()


def _stays_in_tray(library: "Library") -> bool:
    """At login, which is the only time that there are arguments."""
    from PySide6.QtWidgets import QSystemTrayIcon

    with suppress(DeskfindError):
        return library.settings.tray and QSystemTrayIcon.isSystemTrayAvailable()
    return False
