"""Which folders are indexed, and what is left out of them."""

from functools import partial

from PySide6.QtWidgets import QListWidget

from deskfind.text.folding import readable
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Label
from deskfind.ui.look.dialogs import confirm, pick_folder
from deskfind.ui.look.layouts import Item
from deskfind.ui.look.theme import Type
from deskfind.ui.settings.page import Page, editor, setting
from deskfind.ui.wording import files, folder_name, short_path


class FoldersPage(Page):
    """Exclusions erase text from the index, so they wait for Apply or for the dialog to close."""

    def build(self) -> list[Item]:
        self._paths: list[str] = []
        add = Button(tr("Add a folder"), partial(pick_folder, self, self.indexing.add_folder))
        self._remove = Button(tr("Remove"), self._ask_to_forget)
        self.folders = QListWidget()
        self.folders.setAccessibleName(tr("Folders"))

        self._apply = Button(tr("Apply"), self.finish)
        self.exclusions = editor(tr("Exclusions"), "*.log")
        self.exclusions.modificationChanged.connect(self._apply.setEnabled)
        self._apply.setEnabled(False)
        self.error = Label("", Type.SMALL, "warning", wrap=True)
        self.error.hide()
        about = tr(
            "One pattern on each line, as in .gitignore. Hidden files, caches and keys are "
            "skipped already; a pattern that starts with ! brings files back."
        )
        return [
            setting(
                tr("Folders"), tr("You can also drop a folder on the window."), self._remove, add
            ),
            self.folders,
            4,
            setting(tr("Exclusions"), about, self._apply),
            self.exclusions,
            self.error,
        ]

    def follow(self) -> None:
        listed = self.indexing.status.folders if self.indexing.status else []
        self._paths, current = [folder.path for folder in listed], self.folders.currentRow()
        self.folders.clear()
        for folder in listed:
            said = (short_path(folder.path), files(folder.files), *[tr("offline")] * folder.offline)
            self.folders.addItem("  ·  ".join(said))
        self.folders.setCurrentRow(min(max(current, 0), len(listed) - 1))
        self._remove.setEnabled(bool(listed))
        saved = readable("\n".join(self.indexing.settings.exclusions))
        is_settled = not (self.exclusions.document().isModified() or self.indexing.chores)
        if is_settled and saved != self.exclusions.toPlainText():
            self.exclusions.setPlainText(saved)

    def finish(self) -> None:
        if not self.exclusions.document().isModified():
            return
        # A pattern for a name that is not UTF-8 comes back from the editor without its bytes.
        saved = {readable(pattern): pattern for pattern in self.indexing.settings.exclusions}
        text = self.exclusions.toPlainText()
        patterns = tuple(saved.get(line, line) for line in text.splitlines() if line.strip())
        job = partial(self.library.configure, exclusions=patterns)
        self.error.hide()
        saved_them = partial(self._note_saved, text)
        self.indexing.chore(tr("Applying the exclusions…"), job, saved_them, self._refuse)

    def _note_saved(self, text: str) -> None:
        """The user may have typed on while the old text was being erased."""
        self.exclusions.document().setModified(self.exclusions.toPlainText() != text)

    def _refuse(self, error: Exception) -> None:
        self.error.setText(str(error))
        self.error.show()
        if not self.isVisible():
            self.work.failed.emit(error)

    def _ask_to_forget(self) -> None:
        path = self._paths[self.folders.currentRow()]
        title = tr("Stop searching {}?").format(folder_name(path))
        body = tr("Its text and names are erased from the index. Your files are not touched.")
        confirm(self, title, body, tr("Remove"), partial(self.indexing.forget, path))
