"""How files are found and ranked: the model, search by meaning, and synonyms."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QProgressBar

from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Choice, Label, Switch
from deskfind.ui.look.dialogs import confirm
from deskfind.ui.look.layouts import Item
from deskfind.ui.look.theme import Type
from deskfind.ui.settings.page import Page, editor, setting
from deskfind.ui.wording import size, usable_models

if TYPE_CHECKING:
    from deskfind.meaning.hub import Download


class RankingPage(Page):
    """Nothing is downloaded before the user has agreed to it."""

    def build(self) -> list[Item]:
        configure = self.indexing.configure
        self._is_fetching = False
        self.model = Choice(tr("Usual ranking"), lambda model: configure(model=model))
        self.meaning = Switch(tr("Search by meaning"), self._turn_meaning)
        self.name = QLineEdit(self.indexing.settings.meaning_model)
        self.name.setAccessibleName(tr("Meaning model"))
        self.name.setMinimumWidth(230)
        self.download = QProgressBar(textVisible=False)
        self.download.setAccessibleName(tr("Download"))
        self.error = Label("", Type.SMALL, "warning", wrap=True)
        self.rerank = Switch(tr("Rerank the top results"), self._turn_rerank)
        save = Button(tr("Save"), self.finish)
        self.synonyms = editor(tr("Synonyms"), "car, automobile, vehicle")
        self.synonyms.setPlainText(self.library.synonyms.text())
        self.synonyms.modificationChanged.connect(save.setEnabled)
        save.setEnabled(False)
        self.download.hide()
        self.error.hide()
        meaning = tr(
            "“car won't start” finds a note on ignition failure. It runs on this computer."
        )
        model = tr("A name on Hugging Face, or a folder. The usual one knows only English.")
        rerank = tr("A second, slower model rescores the best results.")
        return [
            setting(
                tr("Usual ranking"),
                tr("Automatic is Standard, or Hybrid with meaning."),
                self.model,
            ),
            setting(tr("Search by meaning"), meaning, self.meaning),
            setting(tr("Meaning model"), model, self.name),
            setting(tr("Rerank the top results"), rerank, self.rerank),
            self.download,
            self.error,
            setting(tr("Synonyms"), tr("One group on each line, with commas between."), save),
            self.synonyms,
        ]

    def follow(self) -> None:
        settings = self.indexing.settings
        models = {"": tr("Automatic"), **usable_models(settings.meaning)}
        self.model.show_choices(models, settings.model)
        self.meaning.setChecked(settings.meaning)
        self.rerank.setChecked(settings.rerank)
        self.name.setEnabled(not (settings.meaning or self._is_fetching))
        for switch in (self.meaning, self.rerank):
            switch.setEnabled(not self._is_fetching)

    def finish(self) -> None:
        if self.synonyms.document().isModified():
            job = partial(self.library.synonyms.write, self.synonyms.toPlainText())
            self.synonyms.document().setModified(False)
            self.work.save(job, lambda _: self.indexing.look())

    def _turn_meaning(self, is_on: bool) -> None:
        if not is_on:
            model = self.indexing.settings.model
            self.indexing.configure(meaning=False, model=model * (model in usable_models(False)))
            return
        name = self.name.text().strip() or None
        enable = partial(self.library.enable_meaning, name, self._report)
        self._offer(partial(self.library.meaning_download, name), enable)

    def _turn_rerank(self, is_on: bool) -> None:
        if is_on:
            enable = partial(self.library.enable_rerank, self._report)
            self._offer(self.library.rerank_download, enable)
        else:
            self.indexing.configure(rerank=False)

    def _offer(self, describe: Callable[[], "Download"], enable: Callable[[], object]) -> None:
        self.follow()
        self.work.chore(describe, partial(self._agree, partial(self._fetch, enable)))

    def _agree(self, then: Callable[[], None], download: "Download") -> None:
        if download.is_present:
            then()
            return
        amount = size(download.size) if download.size else tr("of unknown size")
        body = tr(
            "deskfind will download {} ({}) from Hugging Face. This is its only use of the "
            "network: your files and searches stay on this computer."
        ).format(download.name, amount)
        confirm(self, tr("Download the model?"), body, tr("Download"), then)

    def _fetch(self, job: Callable[[], object]) -> None:
        def finish(error: Exception | None = None) -> None:
            self._is_fetching = False
            self.download.hide()
            self.error.setText(tr("{} Searching by words goes on as before.").format(error))
            self.error.setVisible(error is not None)
            if error and not self.isVisible():
                self.work.failed.emit(error)
            self.follow()

        self._is_fetching = True
        self.error.hide()
        self.download.setValue(0)
        self.download.show()
        self.indexing.chore(tr("Fetching the model…"), job, finish, finish)

    def _report(self, done: int, total: int) -> None:
        self.work.post(partial(self.download.setValue, 100 * done // max(total, done, 1)))
