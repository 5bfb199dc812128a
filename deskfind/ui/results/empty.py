"""Says why there are no hits, and offers what might find some."""

from functools import partial

from deskfind.errors import DamagedIndexError, QueryError
from deskfind.search.records import Results
from deskfind.ui.commands import Commands
from deskfind.ui.language import tr
from deskfind.ui.look.message import Message, Offer
from deskfind.ui.state.answer import Answer
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.search import Search


class NoHits(Message):
    """It is hidden while there are hits."""

    def __init__(self, search: Search, indexing: Indexing, commands: Commands) -> None:
        super().__init__()
        self._search, self._indexing, self._commands = search, indexing, commands
        self.hide()
        search.answered.connect(self._follow)
        search.settled.connect(self._advise)
        search.refused.connect(self._refuse)

    def _follow(self) -> None:
        answer = self._search.answer
        if answer and answer.total:
            self.hide()
            return
        if self._search.is_fusing:
            self.say("", tr("Searching by meaning…"), tr("No file has all these words."))
        elif self.isHidden():  # Otherwise the last advice stays until the next, and nothing jumps.
            self.say("", tr("No files match"))
        self.show()

    def _advise(self) -> None:
        answer = self._search.answer
        if answer and not (answer.total or self._search.is_fusing):
            job = partial(answer.hits.ranking.results, 1, snippets=False)
            self._search.browse("advice", job, partial(self._explain, answer))

    def _explain(self, answer: Answer, results: Results) -> None:
        search, options, commands = self._search, answer.options, self._commands
        is_busy = self._indexing.progress.phase in ("scanning", "reading")
        if not (answer.text.strip() or options.filters or options.like):
            title = tr("Looking through your folders…") if is_busy else tr("No files yet")
            body = tr("Files appear here as soon as they are found in your folders.")
            self.say("folder", title, body, [(tr("Add a folder"), commands.add_folder)])
            return
        reasons = [hint.message for hint in results.hints[len(answer.hits.ranking.hints) :]]
        offers: list[Offer] = []
        if results.spelling:
            reasons.pop()  # The button says it.
            label = tr("Search for {}").format(results.spelling)
            offers.append((label, partial(search.set_text, results.spelling)))
        if options.filters:
            offers.append((tr("Remove the filters"), partial(search.change, filters=())))
        if options.like:
            reasons = [tr("No other file shares its telling words.")]
            offers.append((tr("Back to recent files"), partial(search.set_text, "")))
        offers.append((tr("Why is a file not here?"), commands.why_not_here))
        reasons += [tr("Indexing is still going on.")] * is_busy
        body = " ".join(reasons) or tr("There is no word to search for in this text.")
        self.say("", tr("No files match"), body, offers)

    def _refuse(self, error: Exception) -> None:
        search = self._search
        if isinstance(error, DamagedIndexError):
            body = tr("Part of it was damaged. Results come back when it has been rebuilt.")
            self.say("warning", tr("Repairing the index…"), body)
        elif isinstance(error, QueryError):
            start_again = partial(search.set_text, "", filters=(), model=None)
            offers = [(tr("Clear the search"), start_again)]
            self.say("warning", tr("This cannot be searched for"), str(error), offers)
        else:
            again = [(tr("Try again"), search.change)]
            self.say("warning", tr("Searching has stopped"), str(error), again)
        self.show()
