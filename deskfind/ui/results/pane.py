"""The middle pane: the count, the order, the chips and the list."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFrame, QMenu

from deskfind.search.records import Hit
from deskfind.ui.commands import Commands
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Choice, Line, Look, add_item, show_menu
from deskfind.ui.look.layouts import column, holder, row, rule
from deskfind.ui.look.theme import Type
from deskfind.ui.results.actions import Actions
from deskfind.ui.results.chips import Chips
from deskfind.ui.results.empty import NoHits
from deskfind.ui.results.view import ResultView
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.search import Search
from deskfind.ui.wording import files, usable_models


class ResultPane(QFrame):
    """Connects the list to the actions."""

    def __init__(
        self, search: Search, indexing: Indexing, actions: Actions, commands: Commands
    ) -> None:
        super().__init__()
        self._search, self._actions = search, actions
        self.setObjectName("surface")
        self.setMinimumWidth(330)
        self.count = Line(Type.STRONG)
        self.sort = Choice(tr("Sort by"), lambda sort: search.change(sort=sort), Look.FLAT)
        self.model = Choice(tr("Ranking"), lambda model: search.change(model=model), Look.FLAT)
        self.export = Button(tr("Export all hits"), None, Look.ICON, "export")
        self.export.offer(self._fill_export)
        self.chips, self.no_hits = Chips(search), NoHits(search, indexing, commands)
        self.partial = Line(Type.HEADING, "muted")
        self._partial = holder(column(rule(), self.partial, gap=12, margins=(16, 4, 16, 6)))
        self._partial.hide()
        self.view = view = ResultView(search)
        controls = (self.count, self.sort, self.model, self.export)
        top = row(*controls, gap=0, margins=(16, 7, 10, 5), grow=self.count)
        self.setLayout(column(top, self.chips, self.no_hits, self._partial, view, grow=view))
        view.open_asked.connect(lambda: actions.open(self.hits()))
        view.folder_asked.connect(lambda: actions.show_in_folder(self.hits()))
        view.copy_asked.connect(lambda: actions.copy_paths(self.hits()))
        view.drag_asked.connect(lambda: actions.drag(self.hits()))
        view.menu_asked.connect(self._show_menu)
        search.answered.connect(self._show)

    def hits(self) -> list[Hit]:
        """The selected hits."""
        return [each.hit for each in self.view.selected_rows()]

    def fill_menu(self, menu: QMenu) -> None:
        """What can be done with the selection."""
        if not (hits := self.hits()):
            return
        self._actions.fill_menu(hits, menu)
        menu.addSeparator()
        current = self.view.currentIndex().row()
        for label, other in (
            (tr("Compare with the result above"), current - 1),
            (tr("Compare with the result below"), current + 1),
        ):
            if 0 <= other < self.view.rows.rowCount():
                add_item(menu, label, partial(self.view.select_also, other))

    def _show_menu(self, position: QPoint) -> None:
        if self.hits():
            show_menu(self.view, position, self.fill_menu)

    def _fill_export(self, menu: QMenu) -> None:
        add_item(menu, tr("Export all hits as CSV…"), partial(self._actions.export, "csv"))
        add_item(menu, tr("Export all hits as JSON…"), partial(self._actions.export, "json"))
        menu.addSeparator()
        if self._search.answer and self._search.answer.ranking.model == "boolean":
            add_item(menu, tr("Includes the query and the files that could not be searched"), None)
        else:
            review = partial(self._search.change, model="boolean")
            add_item(menu, tr("Switch to Boolean, to export for review"), review)

    def _show(self) -> None:
        answer, options = self._search.answer, self._search.options
        self._partial.setVisible(bool(answer and answer.row_count and not answer.total))
        self.count.setText(files(answer.total) if answer else "")
        if answer is None:
            return
        ranking = answer.ranking
        self.partial.setText(tr("With some of your words: {}").format(files(ranking.total)))
        sorts = {
            "relevance": tr("Best first"),
            "date": tr("Newest first"),
            "name": tr("By name"),
            "size": tr("Largest first"),
            "path": tr("By path"),
        }
        is_unranked = ranking.model == "boolean" and options.sort == "relevance"
        self.sort.show_choices(sorts, "path" if is_unranked else ranking.plan.sort)
        model = options.model or answer.settings.default_model
        self.model.show_choices(usable_models(answer.settings.meaning), model)
