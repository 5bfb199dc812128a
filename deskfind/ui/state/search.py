"""The search that the window shows: its text and options, and its newest answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from deskfind import Library
from deskfind.search.options import DocumentKey, Options
from deskfind.ui.state.answer import Answer, Cause, Place, answer_to, by_words
from deskfind.ui.state.work import Lane, Work, delay

T = TypeVar("T")


_OF_ONE_QUERY: dict[str, Any] = {
    "relevant": (),
    "not_relevant": (),
    "like": None,
    "added": (),
    "without": (),
}
_SETTLE_MS = 15
_FUSE_MS = 120


class Search(QObject):
    """Panes change it and listen to it; none of them knows another."""

    asked = Signal()
    """The text or the options have changed."""
    answered = Signal()
    settled = Signal()
    """The rows have been painted, so there is time for counts, previews and advice."""
    refused = Signal(object)

    def __init__(self, library: Library, work: Work) -> None:
        super().__init__(work)
        self._library, self._work = library, work
        self.text, self.options = "", Options(unfinished=True)
        self.answer: Answer | None = None
        self.place: Callable[[], Place] = Place
        """Tells where the user is in the list."""
        self.is_fusing = False
        """The answer is by words alone, and one by meaning is on its way."""
        self._running: Cause | None = None
        self._next: Cause | None = None
        self._remembered = ""
        self._settle = delay(self, _SETTLE_MS, self.settled.emit)
        self._fuse = delay(self, _FUSE_MS, partial(self._run, Cause.REFRESH))

    @property
    def is_pending(self) -> bool:
        """Whether the rows on show are not yet those of the present text."""
        is_empty = not (self.answer and self.answer.total)
        return self._running is Cause.NEW or (self.is_fusing and is_empty)

    def set_text(self, text: str, **changes: Any) -> None:
        """Asks another question. Marks and added words belonged to the last one."""
        self.text = text
        self.change(**(_OF_ONE_QUERY | changes))

    def change(self, **changes: Any) -> None:
        """Searches from the top, with new values for fields of Options."""
        self.options = replace(self.options, **changes)
        self._run(Cause.NEW)
        self.asked.emit()

    def rerank(self, **changes: Any) -> None:
        """Like `change`, but the selected files stay selected."""
        self.options = replace(self.options, **changes)
        self._queue(Cause.RERANK)
        self.asked.emit()

    def refresh(self) -> None:
        """Searches again, since the index has changed."""
        self._queue(Cause.REFRESH)

    def toggle_filter(self, name: str, value: str) -> None:
        """Adds or removes a filter. Only kinds can be chosen several at a time."""
        filters = self.options.filters
        kept = (f for f in filters if f != (name, value) and (f[0] != name or name == "type"))
        self.change(filters=(*kept, *[(name, value)] * ((name, value) not in filters)))

    def toggle_mark(self, key: DocumentKey, field: str) -> None:
        """Marks a file as `relevant` or `not_relevant`, or takes that mark back."""
        marks = {
            name: tuple(other for other in getattr(self.options, name) if other != key)
            for name in ("relevant", "not_relevant")
        }
        if key not in getattr(self.options, field):
            marks[field] += (key,)
        self.rerank(**marks)

    def remember(self) -> None:
        """Puts the text in the history. Called once a search has led somewhere."""
        if (text := self.text.strip()) and text != self._remembered:
            self._remembered = text
            self._work.save(partial(self._library.searches.remember, text))

    def browse(self, name: str, job: Callable[[], T], then: Callable[[T], object]) -> None:
        """Asks more of the present answer. The reply is dropped if another answer has come."""
        answer = self.answer
        self._work.ask(Lane.BROWSE, name, job, lambda got: self.answer is answer and then(got))

    def _queue(self, cause: Cause) -> None:
        # Replacing the running search instead would starve a slider that is being dragged.
        if self._running is None:
            self._run(cause)
        else:
            self._next = max(cause, self._next or Cause.REFRESH)

    def _run(self, cause: Cause) -> None:
        library, text, options, place = self._library, self.text, self.options, self.place()
        self._running, self._next = cause, None
        self._fuse.stop()
        if cause is Cause.NEW:
            self._settle.stop()

        def job() -> Answer:
            return answer_to(library, text, options, cause).at(place)

        is_slow = self.answer and by_words(options, self.answer.settings) != options
        lane = Lane.FUSE if is_slow and cause is not Cause.NEW else Lane.RANK
        self._work.ask(lane, "rank", job, partial(self._arrive, options, place), self._fail)

    def _arrive(self, options: Options, place: Place, answer: Answer) -> None:
        if answer.cause is not Cause.NEW and (now := self.place()) != place:
            job, then = partial(answer.at, now), partial(self._arrive, options, now)
            self._work.ask(Lane.RANK, "rank", job, then, self._fail)
            return
        self._running, self.is_fusing = None, answer.options != options
        self.answer = answer
        self.answered.emit()
        if self._running is None and self._next is not None:
            self._run(self._next)
        elif self._running is None and self.is_fusing:
            self._fuse.start()
        self._settle.start()

    def _fail(self, error: Exception) -> None:
        had_words = self.is_fusing and self._running is not Cause.NEW
        self._running, self._next, self.is_fusing = None, None, False
        if had_words:  # Word search goes on without the model.
            self._work.failed.emit(error)
        else:
            self.answer = None
            self.answered.emit()
            self.refused.emit(error)
        self._settle.start()
