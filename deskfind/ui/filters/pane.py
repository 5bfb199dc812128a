"""Saved searches, folders, kinds, sizes and dates, each with its live count."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from deskfind import Library
from deskfind.errors import DeskfindError
from deskfind.search.facets import Facets
from deskfind.storage.searches import SavedSearch
from deskfind.ui.filters.entries import Branch, Entry, branches
from deskfind.ui.filters.histogram import Histogram
from deskfind.ui.filters.names import filter_label
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Block, BlockList, Heading
from deskfind.ui.look.controls import add_item
from deskfind.ui.look.layouts import column, rule
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Work
from deskfind.ui.wording import files, one_line, short_path


class FilterPane(QWidget):
    """A click chooses a filter, and another takes it back."""

    def __init__(self, library: Library, work: Work, search: Search) -> None:
        super().__init__()
        self._library, self._work, self._search = library, work, search
        self._opened: dict[str, bool] = {}
        self._trouble = ""
        self.list, self.histogram = BlockList(tr("Filters")), Histogram()
        self.setLayout(column(self.list, rule(), self.histogram))
        self.setMinimumWidth(170)
        self.histogram.picked.connect(partial(search.toggle_filter, "date"))
        search.settled.connect(self._count)

    def _count(self) -> None:
        answer, opened = self._search.answer, dict(self._opened)
        if answer is None:
            self.list.show_blocks([])
            self.histogram.show_counts([], "")
            return
        chosen = dict(answer.options.filters).get("dir", "")

        def job() -> tuple[Facets, list[Branch]]:
            facets = answer.hits.facets()
            return facets, branches(facets.folders, answer.settings.folders, opened, chosen)

        self._search.browse("facets", job, lambda counted: self._show(*counted))

    def _show(self, facets: Facets, tree: list[Branch]) -> None:
        filters = self._search.options.filters
        blocks = [*self._saved_searches(), Heading(tr("Folders"))]
        for path, hits, depth, is_open in tree:
            entry = self._entry("dir", path, "folder", hits)
            entry.depth, entry.is_open, entry.tip = depth, is_open, short_path(path)
            entry.set_open = partial(self._set_open, path)
            blocks.append(entry)
        kinds = {kind.value: kind.count for kind in facets.kinds}
        kinds |= {value: kinds.get(value, 0) for name, value in filters if name == "type"}
        blocks += [Heading(tr("Kind"))] * bool(kinds)
        blocks += [self._entry("type", kind, kind, count) for kind, count in kinds.items()]
        if any(size.count or ("size", size.value) in filters for size in facets.sizes):
            blocks.append(Heading(tr("Size")))
            blocks += [self._entry("size", size.value, "size", size.count) for size in facets.sizes]
        self.list.show_blocks(blocks)
        self.histogram.show_counts(facets.dates, dict(filters).get("date", ""))

    def _entry(self, name: str, value: str, icon: str, count: int) -> Entry:
        label, is_chosen = filter_label(name, value), (name, value) in self._search.options.filters
        text = ", ".join((label, files(count), *[tr("chosen")] * is_chosen))
        action = partial(self._search.toggle_filter, name, value)
        return Entry(text, label, icon, count, is_chosen, action=action)

    def _set_open(self, path: str, is_open: bool) -> None:
        self._opened[path] = is_open
        self._count()

    def _saved_searches(self) -> Iterator[Block]:
        try:
            searches = self._library.searches.saved()
        except DeskfindError as error:  # The filters work without them.
            if str(error) != self._trouble:
                self._trouble = str(error)
                self._work.failed.emit(error)
            return
        if searches:
            yield Heading(tr("Saved searches"))
        search = self._search
        for saved in searches:
            yield Entry(
                one_line(saved.name),
                one_line(saved.name),
                "bookmark",
                is_chosen=(saved.query, saved.filters) == (search.text, search.options.filters),
                action=partial(
                    search.set_text, saved.query, filters=saved.filters, sort=saved.sort
                ),
                fill_menu=partial(self._fill_menu, saved),
                tip=saved.query,
            )

    def _fill_menu(self, saved: SavedSearch, menu: QMenu) -> None:
        job = partial(self._library.searches.delete, saved.name)
        delete = partial(self._work.save, job, lambda _: self._count())
        add_item(menu, tr("Delete this saved search"), delete)
