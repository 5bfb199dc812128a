"""Charts the ranking models on the user's grades, with the queries that each wins and loses."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskfind import Library
from deskfind.evaluation.comparison import Comparison, ModelScores
from deskfind.evaluation.own_grades import compare_models
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Block, BlockList, Heading, Item, Paragraph
from deskfind.ui.look.controls import Button, Choice
from deskfind.ui.look.dialogs import Dialog
from deskfind.ui.look.layouts import column, row, rule
from deskfind.ui.look.theme import Type
from deskfind.ui.state.work import Work
from deskfind.ui.why.blocks import Bar
from deskfind.ui.wording import counted, model_names, one_line


class QualityDialog(Dialog):
    """A click on a model lists its queries, and a click on a query searches with that model."""

    def __init__(
        self, parent: QWidget, library: Library, work: Work, search: Callable[..., object]
    ) -> None:
        super().__init__(parent, tr("Ranking quality"))
        self._library, self._work, self._search = library, work, search
        self._comparison: Comparison | None = None
        self._metric, self._opened = "ndcg", ""
        self.measure = Choice(tr("Measure"), self._choose_metric)
        self.list = BlockList(tr("Ranking quality"), margin=24)
        top = row(self.heading, self.measure, margins=(24, 16, 24, 12), grow=self.heading)
        done = row(None, Button(tr("Close"), self.close), margins=(24, 12, 24, 14))
        self.setLayout(column(top, rule(), self.list, rule(), done, grow=self.list))
        self.resize(620, 560)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.measure.hide()
        self.list.show_blocks([Paragraph(tr("Running your graded searches…"), Type.BODY, "muted")])
        self._work.chore(partial(compare_models, self._library), self._arrive)

    def _arrive(self, comparison: Comparison) -> None:
        self._comparison, self._opened = comparison, ""
        self._show()

    def _choose_metric(self, metric: str) -> None:
        self._metric = metric
        self._show()

    def _open(self, model: str) -> None:
        self._opened = "" if model == self._opened else model
        self._show()

    def _show(self) -> None:
        assert self._comparison
        self.measure.setVisible(bool(self._comparison.queries))
        self.list.show_blocks(list(self._blocks(self._comparison)))

    def _blocks(self, comparison: Comparison) -> Iterator[Block]:
        if not comparison.queries:
            yield Paragraph(tr("No search has a result graded as relevant yet."), Type.LEAD)
            how = tr(
                "Search for something, select a result and choose Grade below its preview. "
                "This view then shows which ranking model puts your best files first."
            )
            yield Paragraph(how, Type.BODY, "muted")
            return
        k = comparison.k
        metrics = {
            "ndcg": f"nDCG@{k}",
            "precision": tr("Precision@{}").format(k),
            "recall": tr("Recall@{}").format(k),
            "f1": "F1",
            "mrr": "MRR",
            "map": "MAP",
            "hole_rate": tr("Share not graded"),
        }
        self.measure.show_choices(metrics, self._metric)
        graded = counted(len(comparison.queries), tr("{} graded search"), tr("{} graded searches"))
        yield Heading(tr("{}, from 0 to 1").format(metrics[self._metric]), graded)
        for scores in sorted(comparison.models, key=lambda s: -getattr(s.metrics, self._metric)):
            value, is_open = getattr(scores.metrics, self._metric), scores.model == self._opened
            label = tr("{}  ·  wins {}, loses {}").format(
                _name(scores.model), len(scores.wins), len(scores.losses)
            )
            tracks, toggle = [[(0.0, value, 4)]], partial(self._open, scores.model)
            yield Bar(
                f"{label}: {value:.3f}", label, f"{value:.3f}", tracks, is_open, action=toggle
            )
            if is_open:
                yield from self._queries(comparison, scores)
        hint = tr("Open a model to see the searches that it wins and loses.")
        yield Paragraph(hint, Type.SMALL, "muted")

    def _queries(self, comparison: Comparison, scores: ModelScores) -> Iterator[Block]:
        by_query = {query.query: query.ndcg for query in comparison.queries}
        model = scores.model if scores.model in model_names() else None
        for icon, queries in (("check", scores.wins), ("close", scores.losses)):
            for query in queries:
                ndcg = by_query[query]
                best = max(ndcg, key=ndcg.__getitem__)
                note = tr("Loses to {}, which has {:.3f}").format(_name(best), ndcg[best])
                yield Item(
                    icon,
                    one_line(query),
                    tr("Wins") if icon == "check" else note,
                    f"nDCG {ndcg[scores.model]:.3f}",
                    partial(self._search, query + " ", model=model, filters=()),
                )
        if not (scores.wins or scores.losses):
            yield Paragraph(tr("All models tie on every search."), Type.SMALL, "muted")


def _name(model: str) -> str:
    return model_names().get(model, tr("Reranked"))
