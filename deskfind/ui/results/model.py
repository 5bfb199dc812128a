"""The rows of an answer, fetched as they come into sight."""

from functools import partial

from PySide6.QtCore import QAbstractListModel, Qt

from deskfind.search.browsing import Row
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import ROOT, Index
from deskfind.ui.state.answer import Answer
from deskfind.ui.state.search import Search
from deskfind.ui.wording import day, one_line, own_name, short_path, tooltip, whereabouts

_AHEAD = 6
_MOST_KEPT = 600


class ResultModel(QAbstractListModel):
    """A row that has not been fetched is None, and is announced by `dataChanged` when it comes."""

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._search = search
        self.answer: Answer | None = None
        self._rows: dict[int, Row] = {}
        self._is_fetching = False
        self._wanted: list[int] = []

    def show(self, answer: Answer | None) -> None:
        """Replaces all rows."""
        self.beginResetModel()
        self.answer, self._rows = answer, dict(answer.rows) if answer else {}
        self._is_fetching = False
        self.endResetModel()

    def row(self, number: int) -> Row | None:
        """A row, if it has been fetched."""
        return self._rows.get(number)

    def want(self, visible: range, selected: list[int]) -> None:
        """Fetches whichever of these rows are missing, and a few to either side."""
        self._wanted = [*visible, *selected]
        missing = {n for n in self._wanted if n not in self._rows and n < self.rowCount()}
        if not missing or self._is_fetching or self.answer is None:
            return
        near = range(max(0, visible.start - _AHEAD), min(visible.stop + _AHEAD, self.rowCount()))
        self._is_fetching = True
        job = partial(_fetch, self.answer, sorted(missing.union(near).difference(self._rows)))
        self._search.browse("rows", job, self._store)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.answer.row_count if self.answer and not parent.isValid() else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self._rows.get(index.row())
        if row is None or self.answer is None:
            return None
        hit = row.hit
        if role == Qt.ItemDataRole.DisplayRole:
            return one_line(own_name(hit))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(short_path(hit.location))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            folder = whereabouts(hit, self.answer.settings.folders)
            said = (one_line(own_name(hit)), folder, day(hit.date), *[tr("offline")] * hit.offline)
            return ", ".join((*said, *(snippet.text for snippet in hit.snippets[:2])))
        return None

    def _store(self, rows: dict[int, Row]) -> None:
        self._is_fetching = False
        if len(self._rows) > _MOST_KEPT:
            self._rows = {n: self._rows[n] for n in self._wanted if n in self._rows}
        self._rows.update(rows)
        self.dataChanged.emit(self.index(min(rows)), self.index(max(rows)))


_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


def _fetch(answer: Answer, numbers: list[int]) -> dict[int, Row]:
    rows: dict[int, Row] = {}
    start = numbers[0]
    for number, following in zip(numbers, [*numbers[1:], -1], strict=True):
        if following != number + 1:
            rows.update(enumerate(answer.browser.rows(start, number + 1), start))
            start = following
    return rows
