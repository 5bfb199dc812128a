"""The "Why this result" tab."""

from functools import partial

from PySide6.QtWidgets import QWidget

from deskfind.search.browsing import Row
from deskfind.search.records import Clause
from deskfind.ui.commands import Commands
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import BlockList, Paragraph
from deskfind.ui.look.controls import Button, Look
from deskfind.ui.look.layouts import column, row, rule
from deskfind.ui.look.theme import Type
from deskfind.ui.state.answer import Answer
from deskfind.ui.state.search import Search
from deskfind.ui.why import breakdown
from deskfind.ui.why.tuning import DEFAULTS, Tuning


class WhyPane(QWidget):
    """Explains one selected hit, or compares the first two."""

    def __init__(self, search: Search, commands: Commands) -> None:
        super().__init__()
        self._search = search
        self._shown: tuple[Answer, list[Row], Clause | None] | None = None
        self._opened: dict[int, bool] = {}
        """The parts that the user has opened or closed, by their place."""
        self.list, self.tuning = BlockList(tr("Why this result")), Tuning(search)
        self.list.setViewportMargins(0, 8, 0, 0)
        self.tune = Button(tr("Tune"), None, Look.FLAT, "tune")
        self.tune.setCheckable(True)
        self.tune.toggled.connect(self.tuning.setVisible)
        self.reset = Button(tr("Reset"), partial(search.rerank, **DEFAULTS), Look.FLAT)
        missing = Button(tr("Why is a file not here?"), commands.why_not_here, Look.FLAT)
        tools = row(self.tune, self.reset, None, missing, gap=2, margins=(10, 4, 10, 4))
        self.setLayout(column(self.list, rule(), tools, self.tuning, grow=self.list))
        self.tuning.hide()
        search.asked.connect(self._show_reset)
        self._show_reset()

    def show_rows(self, answer: Answer, rows: list[Row]) -> None:
        """Shows the breakdown, once the clauses have been worked out."""

        def show(clause: Clause | None) -> None:
            self._shown = answer, rows, clause
            self._lay_out()

        self._search.browse("clauses", partial(answer.ranking.clauses, rows[0].hit.key), show)

    def clear(self) -> None:
        """Lets go of the ranking."""
        self._shown = None
        self.list.show_blocks([])

    def _lay_out(self) -> None:
        if not self._shown:
            return
        answer, rows, clause = self._shown
        ranking, first = answer.ranking, rows[0]
        if len(rows) > 1:
            self.list.show_blocks(list(breakdown.comparison(rows[:2], answer.best_score)))
            return
        tip = tr("Select a second result, with Ctrl+click or Shift+Down, to compare the two.")
        if not ranking.words:
            tip = tr("Type some words, and this pane shows how each adds to the score.")
        self.list.show_blocks(
            [
                breakdown.lead(ranking.summary(first.hit, first.place), ranking.words),
                *breakdown.bars(first.hit, answer.best_score, self._opened, self._set_open),
                *breakdown.clause_lines(clause),
                Paragraph(tip, Type.SMALL, "muted"),
            ]
        )

    def _set_open(self, index: int, is_open: bool) -> None:
        self._opened[index] = is_open
        self._lay_out()

    def _show_reset(self) -> None:
        options = self._search.options
        self.reset.setVisible(any(getattr(options, key) != DEFAULTS[key] for key in DEFAULTS))
