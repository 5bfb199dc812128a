"""The window's shortcut keys and its menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from deskfind.ui.detail.pane import DETAILS, PREVIEW, WHY
from deskfind.ui.dialogs import present
from deskfind.ui.look.controls import add_item
from deskfind.ui.wording import tr

if TYPE_CHECKING:
    from deskfind.ui.window import MainWindow

Action = Callable[[], object]


def install(window: "MainWindow") -> None:
    """Gives the window its keys, and its menu button the menu."""
    query, detail, view = window.query, window.detail, window.results.view

    def act_on_selection() -> None:
        view.menu_asked.emit(view.mapToGlobal(view.visualRect(view.currentIndex()).center()))

    keys: dict[str, Action] = {
        "Ctrl+L": query.focus,
        "Ctrl+F": query.focus,
        "Esc": query.clear,
        "F3": partial(detail.walk, 1),
        "Shift+F3": partial(detail.walk, -1),
        "Ctrl+1": partial(detail.show_tab, PREVIEW),
        "Ctrl+2": partial(detail.show_tab, WHY),
        "Ctrl+3": partial(detail.show_tab, DETAILS),
        "Ctrl+M": partial(view.when_ready, act_on_selection),
        "Ctrl+R": query.history.click,
        "Ctrl+G": query.form.click,
        "Ctrl+S": query.save.click,
        "Ctrl+Shift+E": window.results.export.click,
        "Ctrl+W": window.close,
        "F10": query.menu.click,
    }
    keys |= {key: action for group in _entries(window) for _, key, action in group if key}
    for key, action in keys.items():
        QShortcut(QKeySequence(key), window).activated.connect(action)
    query.menu.offer(partial(_fill, window))


def _entries(window: "MainWindow") -> list[list[tuple[str, str, Action]]]:
    dialogs = window.dialogs
    return [
        [
            (tr("Add a folder…"), "Ctrl+O", dialogs.add_folder),
            (tr("Why is a file not here?"), "", dialogs.why_not_here),
            (tr("Problems"), "", lambda: present(dialogs.problems)),
            (tr("Ranking quality"), "", lambda: present(dialogs.quality)),
        ],
        [
            (tr("Search by meaning, and synonyms"), "", partial(dialogs.open_settings, "ranking")),
            (tr("Settings"), "Ctrl+,", lambda: dialogs.open_settings()),
            (tr("Help"), "F1", lambda: present(dialogs.help)),
        ],
        [(tr("Quit"), "Ctrl+Q", window.quit)],
    ]


def _fill(window: "MainWindow", menu: QMenu) -> None:
    search = window.search
    is_any = search.options.match == "any"
    loosen = partial(search.change, match="all" if is_any else "any")
    add_item(menu, tr("Match any of the words"), loosen, is_any)
    for group in _entries(window):
        menu.addSeparator()
        for label, key, action in group:
            add_item(menu, label, action, keys=key)
