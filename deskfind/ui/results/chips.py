"""Chips for all that shapes the search besides its text, and for words that could be added."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from deskfind.ui.filters.names import filter_label
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Look
from deskfind.ui.look.layouts import Flow
from deskfind.ui.state.answer import Answer
from deskfind.ui.state.search import Search
from deskfind.ui.wording import counted


class _Chip(NamedTuple):
    label: str
    name: str
    action: Callable[[], object]
    word: int | None = None
    is_offer: bool = False


class Chips(Flow):
    """A click on a chip removes what it stands for."""

    def __init__(self, search: Search) -> None:
        super().__init__(side=16, below=8)
        self._search = search
        self._shown: list[tuple[object, ...]] = []
        self._suggested: list[str] = []
        search.answered.connect(self._show)
        search.settled.connect(self._suggest)

    def _show(self) -> None:
        chips = list(self._chips(self._search.answer))
        shown: list[tuple[object, ...]] = [(c.label, c.name, c.word) for c in chips]
        shown.append(self._search.options.filters)
        if shown != self._shown:
            self._shown = shown
            self.replace([_button(chip) for chip in chips])

    def _chips(self, answer: Answer | None) -> Iterator[_Chip]:
        search, options, remove = self._search, self._search.options, tr("Remove {}").format
        for chosen in options.filters:
            label = filter_label(*chosen)
            yield _Chip(label, remove(label), partial(search.toggle_filter, *chosen))
        if options.match == "any":
            label = tr("Any of the words")
            yield _Chip(label, remove(label), partial(search.change, match="all"))
        if options.like:
            label = tr("Like {}").format(os.path.basename(options.like[0]))
            yield _Chip(label, remove(label), partial(search.change, like=None, without=()))
        if marks := len(options.relevant) + len(options.not_relevant):
            label = counted(marks, tr("{} mark"), tr("{} marks"))
            yield _Chip(label, remove(label), partial(search.rerank, relevant=(), not_relevant=()))
        words = answer.ranking.words if answer else ()
        for index, word in enumerate(words):
            if word.origin:
                name = remove(f"{word.text} ({word.origin})")
                yield _Chip(word.text, name, partial(self._drop, word.text.strip("“”")), index)
        for text in self._suggested if options.relevant else ():
            if text not in options.added:
                name = tr("Add the word {}").format(text)
                yield _Chip(text, name, partial(self._add, text), is_offer=True)

    def _add(self, word: str) -> None:
        self._search.rerank(added=(*self._search.options.added, word))

    def _drop(self, word: str) -> None:
        options = self._search.options
        added = tuple(other for other in options.added if other != word)
        self._search.rerank(added=added, without=(*options.without, word))

    def _suggest(self) -> None:
        def show(words: list[str]) -> None:
            self._suggested = words
            self._show()

        if (answer := self._search.answer) and answer.options.relevant:
            self._search.browse("suggestions", partial(answer.browser.suggested_words, 6), show)
        else:
            self._suggested = []


def _button(chip: _Chip) -> Button:
    icons = ("add", "") if chip.is_offer else ("", "close")
    button = Button(chip.label, chip.action, Look.CHIP, *icons)
    button.set_label(chip.label, chip.name)
    button.word = chip.word
    return button
