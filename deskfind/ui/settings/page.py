"""What the pages of the settings have in common."""

from PySide6.QtWidgets import QLayout, QPlainTextEdit, QWidget

from deskfind import Library
from deskfind.ui.language import tr
from deskfind.ui.look import theme
from deskfind.ui.look.controls import Label
from deskfind.ui.look.layouts import Item, column, row
from deskfind.ui.look.theme import Type
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.work import Work


class Page(QWidget):
    """Each change is saved as it is made, and `follow` then shows what was saved."""

    def __init__(self, library: Library, work: Work, indexing: Indexing) -> None:
        super().__init__()
        self.library, self.work, self.indexing = library, work, indexing
        self.setLayout(column(*self.build(), gap=15, margins=(24, 18, 24, 18)))
        indexing.progressed.connect(self.follow)
        self.follow()

    def build(self) -> list[Item]:
        """Makes the controls, from the top."""
        raise NotImplementedError

    def follow(self) -> None:
        """Shows the present settings."""

    def finish(self) -> None:
        """Saves what has been typed and not saved, as the dialog closes."""


def setting(title: str, about: str | Label, *controls: QWidget) -> QLayout:
    """A title and an explanation, with the controls at the right."""
    note = about if isinstance(about, Label) else remark(about)
    words = column(Label(title, Type.STRONG), note, gap=2)
    return row(words, 12, *controls, grow=words)


def remark(text: str = "") -> Label:
    """An explanation in small type."""
    return Label(text, Type.SMALL, "muted", wrap=True)


def editor(name: str, example: str) -> QPlainTextEdit:
    """A few lines of text to edit."""
    made = QPlainTextEdit()
    made.setObjectName("editor")
    made.setAccessibleName(name)
    made.setPlaceholderText(tr("For example: {}").format(example))
    made.setFont(theme.font(Type.CODE))
    made.setTabChangesFocus(True)
    made.setAcceptDrops(False)
    made.setMinimumHeight(70)
    return made
