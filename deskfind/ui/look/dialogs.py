"""Dialogs. None of them waits for its answer, so the window goes on working."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Label, Look
from deskfind.ui.look.layouts import column, row
from deskfind.ui.look.theme import Type

MARGINS = (24, 20, 24, 20)


class Dialog(QDialog):
    """A dialog with a title, both in its frame and as a heading to lay out."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.heading = Label(title, Type.TITLE, wrap=True)

    def ask(self, verb: str, then: Callable[[], object], *content: QWidget) -> None:
        """Opens as a question, with a button that agrees and one that cancels."""
        agree = Button(verb, self.accept, Look.PRIMARY)
        agree.setDefault(True)
        buttons = row(None, Button(tr("Cancel"), self.reject), agree, gap=8)
        self.setLayout(column(self.heading, *content, 8, buttons, gap=10, margins=MARGINS))
        self.setMinimumWidth(460)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.accepted.connect(then)
        self.open()


def confirm(parent: QWidget, title: str, body: str, verb: str, then: Callable[[], object]) -> None:
    """Asks before something that takes long or cannot be undone."""
    Dialog(parent, title).ask(verb, then, Label(body, tone="muted", wrap=True))


def ask_name(parent: QWidget, title: str, suggested: str, then: Callable[[str], object]) -> None:
    """Asks for a name to save something under."""
    field = QLineEdit(suggested)
    field.setAccessibleName(tr("Name"))
    field.selectAll()
    Dialog(parent, title).ask(tr("Save"), lambda: then(field.text().strip() or suggested), field)


def pick_folder(parent: QWidget, then: Callable[[str], object]) -> None:
    """Asks for a folder to index."""
    dialog = _file_dialog(parent, tr("Add a folder"), QFileDialog.FileMode.Directory, then)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def pick_file(parent: QWidget, title: str, then: Callable[[str], object]) -> None:
    """Asks for a file that exists."""
    _file_dialog(parent, title, QFileDialog.FileMode.ExistingFile, then).open()


def pick_target(
    parent: QWidget, title: str, name: str, filters: Sequence[str], then: Callable[[str], object]
) -> None:
    """Asks where to save. The extension of `name` is added if the user types none."""
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile, then)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(filters)
    dialog.setDefaultSuffix(name.rpartition(".")[2])
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, then: Callable[[str], object]
) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, QDir.homePath())
    dialog.setFileMode(mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda path: then(QDir.toNativeSeparators(path)))
    return dialog
