"""Sliders for k1, b and the weights, which re-rank as they move."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from deskfind.search.options import Options, Weights
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Label
from deskfind.ui.look.layouts import column, row
from deskfind.ui.look.theme import Type
from deskfind.ui.state.search import Search
from deskfind.ui.wording import tooltip

_STEP = 0.05
_COLUMNS = 3
DEFAULTS = {name: getattr(Options(), name) for name in ("k1", "b", "weights")}


class Tuning(QWidget):
    """A slider that the chosen model ignores is disabled."""

    def __init__(self, search: Search) -> None:
        super().__init__()
        self._search = search
        self._rows: dict[str, tuple[Label, QSlider, Label]] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(18, 2, 16, 10)
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(14)
        for index, (key, name, most, tip) in enumerate(
            (
                ("k1", tr("k1"), 3, tr("How long further mentions go on counting")),
                ("b", tr("b"), 1, tr("How much a long file is marked down")),
                ("body", tr("Text"), 3, tr("Words in the text")),
                ("name", tr("Name"), 3, tr("Words in the file's name")),
                ("title", tr("Title"), 3, tr("Words in the title")),
                ("folder", tr("Folder"), 3, tr("Words in the names of its folders")),
                ("exact", tr("Exact"), 3, tr("Words just as you typed them")),
                ("nearness", tr("Nearness"), 3, tr("Your words close together")),
                ("links", tr("Links"), 3, tr("Links from your other files")),
            )
        ):
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setMaximum(round(most / _STEP))
            slider.setPageStep(4)
            slider.setAccessibleName(name)
            slider.setToolTip(tooltip(tip))
            slider.valueChanged.connect(partial(self._move, key))
            value = Label("", Type.SMALL, "muted")
            label = Label(name, Type.SMALL)
            self._rows[key] = label, slider, value
            cell = column(row(label, None, value, gap=0), slider, 4)
            grid.addLayout(cell, index // _COLUMNS, index % _COLUMNS)
            grid.setColumnStretch(index % _COLUMNS, 1)
        search.asked.connect(self._follow)
        search.answered.connect(self._follow)
        self._follow()

    def _move(self, key: str, position: int) -> None:
        value, weights = round(position * _STEP, 2), self._search.options.weights
        is_weight = key in Weights._fields
        self._search.rerank(
            **{"weights": weights._replace(**{key: value})} if is_weight else {key: value}
        )

    def _follow(self) -> None:
        options, answer = self._search.options, self._search.answer
        model = answer.ranking.model if answer else "standard"
        values = {"k1": options.k1, "b": options.b, **options.weights._asdict()}
        for key, (name, slider, value) in self._rows.items():
            slider.blockSignals(True)
            slider.setValue(round(values[key] / _STEP))
            slider.blockSignals(False)
            value.setText(f"{values[key]:.2f}")
            is_used = model in ("standard", "hybrid") or (model == "bm25" and key in DEFAULTS)
            for widget in (name, slider, value):
                widget.setEnabled(is_used)
