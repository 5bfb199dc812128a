"""How files are read: OCR, the languages of word forms, and making the index afresh."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from deskfind.extract import ocr
from deskfind.text import stemming
from deskfind.ui.language import tr
from deskfind.ui.look.canvas import text_width
from deskfind.ui.look.controls import Button, Choice
from deskfind.ui.look.dialogs import confirm
from deskfind.ui.look.layouts import Item
from deskfind.ui.look.theme import line_height
from deskfind.ui.settings.page import Page, remark, setting
from deskfind.ui.wording import files, size

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ReadingPage(Page):
    """The first language chosen stays first, since synonyms and the cosine model use it."""

    def build(self) -> list[Item]:
        self.ocr = Choice(tr("OCR"), lambda mode: self.indexing.configure(ocr=mode))
        self.languages = QListWidget()
        self.languages.setAccessibleName(tr("Languages"))
        self._names = sorted(stemming.languages())
        for name in self._names:
            QListWidgetItem(name.replace("_", " ").capitalize(), self.languages).setCheckState(
                _UNCHECKED
            )
        self.languages.setFlow(QListWidget.Flow.LeftToRight)
        self.languages.setWrapping(True)
        self.languages.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.languages.setGridSize(QSize(round(text_width("Portuguese")) + 64, line_height() + 7))
        self.languages.itemChanged.connect(self._choose_languages)
        self._size = remark()
        scans = tr("Reads scans once all else is searchable.")
        check = Button(tr("Check and repair"), self.indexing.repair)
        return [
            setting(tr("OCR"), scans if ocr.available() else f"{ocr.INSTALL_HINT}.", self.ocr),
            setting(
                tr("Languages"),
                tr("In these, “invoice” also finds “invoices”. No file is read again."),
            ),
            self.languages,
            setting(tr("Index"), self._size, check, Button(tr("Rebuild"), self._ask_to_rebuild)),
        ]

    def follow(self) -> None:
        settings, status = self.indexing.settings, self.indexing.status
        modes = {"none": tr("Off"), "scans": tr("Scanned PDFs"), "all": tr("Scans and pictures")}
        self.ocr.show_choices(modes, settings.ocr)
        self.languages.blockSignals(True)
        for index, name in enumerate(self._names):
            state = _CHECKED if name in settings.languages else _UNCHECKED
            self.languages.item(index).setCheckState(state)
        self.languages.blockSignals(False)
        said = [files(status.files), size(status.index_size)] if status else []
        self._size.setText("  ·  ".join(self.indexing.chores or said))

    def _choose_languages(self) -> None:
        states = (self.languages.item(index).checkState() for index in range(len(self._names)))
        chosen = [
            name for name, state in zip(self._names, states, strict=True) if state == _CHECKED
        ]
        kept = [name for name in self.indexing.settings.languages if name in chosen]
        self.indexing.configure(languages=tuple(dict.fromkeys(kept + chosen)))

    def _ask_to_rebuild(self) -> None:
        body = tr("Every file is read again. You can go on searching meanwhile.")
        confirm(self, tr("Rebuild the index?"), body, tr("Rebuild"), self.indexing.rebuild)
