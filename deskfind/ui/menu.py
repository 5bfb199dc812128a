"""The window's shortcut keys and its menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from deskfind.ui.detail.pane import DETAILS, PREVIEW, WHY
from deskfind.ui.dialogs import present
from deskfind.ui.language import tr
from deskfind.ui.look.controls import add_item

if TYPE_CHECKING:
    from deskfind.ui.workspace import Workspace

Action = Callable[[], object]


def install(workspace: "Workspace") -> None:
    """Gives the window its keys, and its menu button the menu."""
    query, detail, view = workspace.query, workspace.detail, workspace.results.view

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
        "Ctrl+J": partial(view.when_ready, act_on_selection),
        "Ctrl+R": query.history.click,
        "Ctrl+G": query.form.click,
        "Ctrl+S": query.save.click,
        "Ctrl+Shift+E": workspace.results.export.click,
        "Ctrl+W": workspace.window().close,
        "F10": query.menu.click,
    }
    keys |= {key: action for group in _entries(workspace) for _, key, action in group if key}
    for key, action in keys.items():
        QShortcut(QKeySequence(key), workspace).activated.connect(action)
    query.menu.offer(partial(_fill, workspace))


def _entries(workspace: "Workspace") -> list[list[tuple[str, str, Action]]]:
    dialogs = workspace.dialogs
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
        [(tr("Quit"), "Ctrl+Q", workspace.quit_asked.emit)],
    ]


def _fill(workspace: "Workspace", menu: QMenu) -> None:
    search = workspace.search
    is_any = search.options.match == "any"
    loosen = partial(search.change, match="all" if is_any else "any")
    add_item(menu, tr("Match any of the words"), loosen, is_any)
    for group in _entries(workspace):
        menu.addSeparator()
        for label, key, action in group:
            add_item(menu, label, action, keys=key)
