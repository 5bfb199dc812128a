"""The selected hit's name and actions, above its preview, its breakdown or its details."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget

from deskfind import Library
from deskfind.search.records import Hit
from deskfind.ui.commands import Commands
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Label, Line, Look
from deskfind.ui.look.layouts import column, holder, row, rule
from deskfind.ui.look.theme import Type
from deskfind.ui.results.actions import Actions
from deskfind.ui.results.pane import ResultPane
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work
from deskfind.ui.wording import own_name, whereabouts

if TYPE_CHECKING:
    from deskfind.ui.detail.related import RelatedPane
    from deskfind.ui.preview.pane import PreviewPane
    from deskfind.ui.why.pane import WhyPane

PREVIEW, WHY, DETAILS = "preview", "why", "details"


class DetailPane(QFrame):
    """A tab is built when it is first shown, and only the one in sight holds a hit."""

    def __init__(
        self,
        library: Library,
        work: Work,
        search: Search,
        results: ResultPane,
        actions: Actions,
        commands: Commands,
    ) -> None:
        super().__init__()
        self._library, self._work, self._search = library, work, search
        self._results, self._actions, self._commands = results, actions, commands
        self.tab = PREVIEW
        self.pages: dict[str, PreviewPane | WhyPane | RelatedPane] = {}
        self._is_built = self._was_pair = False
        self.setObjectName("surface")
        self.setMinimumWidth(330)
        self._empty = Label(tr("The file that you select is shown here."), tone="muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.hide()
        self._column = column(self._empty)
        self.setLayout(self._column)
        search.settled.connect(self._show)
        results.view.selected.connect(self._follow_selection)
        results.view.copies_asked.connect(partial(self.show_tab, DETAILS))

    def show_tab(self, tab: str) -> None:
        """Brings PREVIEW, WHY or DETAILS to the front."""
        if tab != self.tab and self.tab in self.pages:
            self.pages[self.tab].clear()
        self.tab = tab
        self._show()

    def walk(self, step: int) -> None:
        """Goes to the next or previous match in the preview."""
        if self.tab != PREVIEW:
            self.show_tab(PREVIEW)
        elif (page := self.pages.get(PREVIEW)) and hasattr(page, "walk"):
            page.walk(step)

    def _build(self) -> None:
        actions, results, hit = self._actions, self._results, self._with_hit
        self.name, self.folder = Line(Type.TITLE), Line(Type.SMALL, "muted", is_path=True)
        open_it = Button(tr("Open"), results.view.open_asked.emit)
        reveal = Button(tr("Show in folder"), results.view.folder_asked.emit, Look.ICON, "folder")
        more = Button(tr("More actions"), None, Look.ICON, "more")
        more.offer(results.fill_menu)
        names = {PREVIEW: tr("Preview"), WHY: tr("Why this result"), DETAILS: tr("Details")}
        self._tabs = {
            tab: Button(name, partial(self.show_tab, tab), Look.TAB) for tab, name in names.items()
        }
        self._stack = QStackedWidget()
        self._marks = {
            field: Button(name, hit(partial(self._mark, field)), Look.ICON, icon)
            for field, name, icon in (
                ("relevant", tr("Mark as relevant"), "relevant"),
                ("not_relevant", tr("Mark as not relevant"), "irrelevant"),
            )
        }
        similar = Button(tr("More like this"), hit(actions.more_like), Look.FLAT, "similar")
        grade = Button(tr("Grade"), None, Look.FLAT, "star", "down")
        grade.offer(self._fill_grades)
        for button in (*self._tabs.values(), *self._marks.values()):
            button.setCheckable(True)
        title = column(self.name, self.folder)
        self._footer = row(
            *self._marks.values(), similar, None, grade, gap=2, margins=(10, 4, 10, 4)
        )
        self._content = holder(
            column(
                row(title, 6, open_it, reveal, more, gap=2, margins=(18, 12, 10, 2), grow=title),
                row(*self._tabs.values(), None, gap=4, margins=(10, 0, 10, 0)),
                *(rule(), self._stack, rule(), self._footer),
                grow=self._stack,
            )
        )
        self._column.addWidget(self._content)
        self._is_built = True

    def _page(self) -> "PreviewPane | WhyPane | RelatedPane":
        if self.tab == PREVIEW:
            from deskfind.ui.preview.pane import PreviewPane

            return PreviewPane(self._library, self._work, self._search, self._actions)
        if self.tab == WHY:
            from deskfind.ui.why.pane import WhyPane

            return WhyPane(self._search, self._commands)
        from deskfind.ui.detail.related import RelatedPane

        return RelatedPane(self._search, self._actions)

    def _follow_selection(self) -> None:
        was_pair, self._was_pair = self._was_pair, len(self._results.hits()) == 2
        is_comparing = self._was_pair and not was_pair and self._search.text.strip()
        self.show_tab(WHY if is_comparing else self.tab)

    def _show(self) -> None:
        answer, rows = self._search.answer, self._results.view.selected_rows()
        self._empty.setVisible(not rows)
        if not (answer and rows):
            for page in self.pages.values():
                page.clear()
            if self._is_built:
                self._content.hide()
            return
        if not self._is_built:
            self._build()
        if self.tab not in self.pages:
            self.pages[self.tab] = self._page()
            self._stack.addWidget(self.pages[self.tab])
        hit = rows[0].hit
        self.name.setText(own_name(hit))
        self.folder.setText(whereabouts(hit, answer.settings.folders))
        for tab, button in self._tabs.items():
            button.setChecked(tab == self.tab)
        for field, button in self._marks.items():
            button.setChecked(hit.key in getattr(self._search.options, field))
        self._stack.setCurrentWidget(self.pages[self.tab])
        self._content.show()
        self.pages[self.tab].show_rows(answer, rows)

    def _with_hit(self, action: Callable[[Hit], object]) -> Callable[[], object]:
        return lambda: [action(hit) for hit in self._results.hits()[:1]]

    def _mark(self, field: str, hit: Hit) -> None:
        self._search.toggle_mark(hit.key, field)

    def _fill_grades(self, menu: QMenu) -> None:
        for hit in self._results.hits()[:1]:
            self._actions.fill_grades(hit, menu)
