"""A form that writes a query, for those who would rather not type operators."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from deskfind.query.lexer import Sort, lex
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Label
from deskfind.ui.look.dialogs import Dialog
from deskfind.ui.look.layouts import holder, row
from deskfind.ui.look.theme import Type, line_height

_QUOTES = '"“”„‟＂'
_ENTRY = re.compile(f"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]|([^\\s,;{_QUOTES}]+)")


def compose(every: str, some: str, phrase: str, none: str, near: str, distance: int) -> str:
    """The query for the form's fields. Nothing typed in them acts as an operator."""
    phrase = " ".join(re.sub(f"[{_QUOTES}]", " ", phrase).split())
    either, close = _entries(some), _entries(near)
    if len(close) > 2:
        close = ['"{}"~{}'.format(" ".join(close).replace('"', ""), distance)]
    pieces = (
        *_entries(every),
        f"({' OR '.join(either)})" if len(either) > 1 else "".join(either),
        phrase and f'"{phrase}"',
        f" NEAR/{distance} ".join(close),
        *(f"-{entry}" if entry[0].isalnum() else f"NOT {entry}" for entry in _entries(none)),
    )
    return " ".join(filter(None, pieces))


def _entries(text: str) -> list[str]:
    return [
        word if [each.sort for each in lex(word)] == [Sort.WORD] else f'"{quoted or word}"'
        for quoted, word in _ENTRY.findall(text)
    ]


def ask_query(parent: QWidget, then: Callable[[str], object]) -> None:
    """Opens the form, which shows the query as it is written."""
    form, written, distance = QFormLayout(), Label("", Type.CODE, "muted", wrap=True), QSpinBox()
    form.setContentsMargins(0, 6, 0, 0)
    form.setSpacing(10)
    fields = []
    for name in (
        tr("All of these words"),
        tr("Any of these words"),
        tr("This exact phrase"),
        tr("None of these words"),
        tr("These words near each other"),
    ):
        fields.append(field := QLineEdit())
        field.setAccessibleName(name)
        field.setMinimumWidth(280)
        label = Label(name)
        label.setMinimumHeight(line_height() + 13)
        form.addRow(label, field)
    distance.setAccessibleName(tr("Most words between"))
    distance.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    distance.setValue(5)
    between = Label(tr("words between, at most"), tone="muted")
    form.addRow("", row(distance, between, None, gap=8))
    written.setMinimumHeight(36)

    def write() -> None:
        every, some, phrase, none, near = (field.text() for field in fields)
        written.setText(compose(every, some, phrase, none, near, distance.value()))

    for field in fields:
        field.textChanged.connect(write)
    distance.valueChanged.connect(write)
    dialog = Dialog(parent, tr("Build a search"))
    dialog.ask(tr("Search"), lambda: then(written.text()), holder(form), written)
