"""Chooses how to show a hit, walks its matches, and says what the user should know of it."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from deskfind import Library
from deskfind.search.browsing import Row
from deskfind.search.preview import Preview
from deskfind.search.records import Hit
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Label, Line, Look
from deskfind.ui.look.layouts import column, holder, row, rule
from deskfind.ui.look.message import Message
from deskfind.ui.look.theme import Type
from deskfind.ui.preview.pages import PageView
from deskfind.ui.preview.text import TextView
from deskfind.ui.results.actions import Actions
from deskfind.ui.state.answer import Answer
from deskfind.ui.state.search import Search
from deskfind.ui.state.work import Lane, Work
from deskfind.ui.wording import counted

_ZOOM_STEP = 1.3


class PreviewPane(QWidget):
    """It opens at the best match."""

    def __init__(self, library: Library, work: Work, search: Search, actions: Actions) -> None:
        super().__init__()
        self._library, self._work, self._search, self._actions = library, work, search, actions
        self._shown: tuple[Hit, Preview] | None = None
        self._signature: object = None
        self._notes: dict[str, str] = {}
        self._can_draw, self._match = False, -1
        self.position, self.notice = (
            Line(Type.SMALL, "muted"),
            Label("", Type.SMALL, "warning", wrap=True),
        )
        self.notice.setContentsMargins(18, 0, 14, 8)
        self.previous = Button(tr("Previous match"), partial(self.walk, -1), Look.ICON, "up")
        self.next = Button(tr("Next match"), partial(self.walk, 1), Look.ICON, "down")
        self.text, self.pages, self.message = TextView(work), PageView(work), Message()
        self._zoom = holder(
            row(
                Button(
                    tr("Zoom out"), partial(self.pages.zoom, 1 / _ZOOM_STEP), Look.ICON, "minus"
                ),
                Button(tr("Zoom in"), partial(self.pages.zoom, _ZOOM_STEP), Look.ICON, "add"),
                gap=0,
            )
        )
        self.as_text = Button(tr("Show as text"), self._choose_view, Look.ICON, "text")
        self.as_text.setCheckable(True)
        self.views = QStackedWidget()
        for view in (self.text, self.pages, self.message):
            self.views.addWidget(view)
        tools = (self.position, self._zoom, self.as_text, self.previous, self.next)
        top = row(*tools, gap=0, margins=(18, 3, 10, 3), grow=self.position)
        self.setLayout(column(top, self.notice, rule(), self.views, grow=self.views))
        self.pages.failed.connect(self._cannot_draw)
        self.pages.match_placed.connect(self._note_placing)
        self.pages.verticalScrollBar().valueChanged.connect(self._show_position)

    def show_rows(self, answer: Answer, rows: list[Row]) -> None:
        """Previews the first of the selected rows."""
        hit = rows[0].hit
        job = partial(answer.browser.preview, hit.key)
        self._search.browse("preview", job, partial(self._arrive, answer, rows[0]))

    def clear(self) -> None:
        """Lets go of the file, and of the index that it came from."""
        for name in ("preview", "changed", "page of"):
            self._work.cancel(name)
        self._shown = self._signature = None
        self.text.clear()
        self.pages.clear()

    def walk(self, step: int) -> None:
        """Goes to the next match, or with -1 to the previous one."""
        if self._shown and (count := self._shown[1].match_count):
            self._match = (self._match + step) % count
            self._go()

    def _arrive(self, answer: Answer, shown: Row, preview: Preview | None) -> None:
        assert preview, "a hit is in its own ranking's snapshot"
        hit = shown.hit
        signature = (hit.key, hit.date, hit.size, hit.offline, hit.snippets, answer.ranking.words)
        self._shown = hit, preview
        if (signature, preview.match_count) == self._signature:
            self.text.adopt(preview)
            self.pages.adopt(preview)
            return
        self._signature = signature, preview.match_count
        self._match = preview.best_match if preview.match_count else -1
        self._notes = {"match": _without_matches(answer, shown, preview)}
        if hit.offline:
            self._notes["file"] = tr("This file is offline. This is its text as last indexed.")
        is_drawn = hit.kind == "picture" or (hit.kind == "pdf" and preview.page_count > 0)
        self._can_draw = is_drawn and not hit.offline
        job = partial(self._library.has_changed, hit)
        self._work.ask(Lane.DISK, "changed", job, self._check)
        if not self._can_draw:
            self._choose_view()

    def _check(self, has_changed: bool) -> None:
        """A changed file's pages would not fit the matches, so they wait for this answer."""
        was_waiting, self._can_draw = self._can_draw, self._can_draw and not has_changed
        if has_changed:
            self._note("file", tr("This file has changed or gone since this text was indexed."))
        if was_waiting:
            self._choose_view()

    def _cannot_draw(self, error: Exception) -> None:
        self._can_draw = False
        self._notes["file"] = tr("It cannot be drawn. {}").format(error)
        self._choose_view()

    def _choose_view(self) -> None:
        if not self._shown:
            return
        hit, preview = self._shown
        has_text = preview.section_count > 0
        is_drawn = self._can_draw and not (self.as_text.isChecked() and has_text)
        self.as_text.setVisible(self._can_draw and has_text)
        self._zoom.setVisible(is_drawn)
        self._note("placing", "")
        self.views.setCurrentWidget(
            self.pages if is_drawn else self.text if has_text else self.message
        )
        if is_drawn:
            self.text.clear()
            self.pages.show_file(hit, preview)
        elif has_text:
            self.pages.clear()
            self.text.show_file(preview, hit.kind)
        else:
            self.pages.clear()
            self.text.clear()
            self._say_why_empty(hit)
        self._go()

    def _say_why_empty(self, hit: Hit) -> None:
        def say(body: str) -> None:
            offers = [(tr("Open"), partial(self._actions.open, [hit]))]
            if self._shown and self._shown[0].key == hit.key:
                self.message.say(hit.kind, tr("No text to show"), body, offers)

        say("")
        if not hit.inside:
            job = partial(self._library.why, hit.path)
            self._work.ask(Lane.DISK, "why empty", job, lambda found: say(found.message))

    def _go(self) -> None:
        assert self._shown
        (hit, preview), match = self._shown, self._match
        if self.views.currentWidget() is self.text:
            self.text.go_to(match)
        elif self.views.currentWidget() is self.pages and (match < 0 or hit.kind != "pdf"):
            page = hit.snippets[0].page if hit.snippets and hit.kind == "pdf" else None
            self.pages.go_to(-1, page or 1)
        elif self.views.currentWidget() is self.pages:
            job = partial(preview.page_of, match)
            self._work.ask(Lane.BROWSE, "page of", job, lambda n: self.pages.go_to(match, n or 1))
        self._show_position()

    def _show_position(self) -> None:
        if not self._shown:
            return
        (hit, preview), said = self._shown, []
        if count := preview.match_count:
            said.append(tr("{:,} of {:,}").format(self._match + 1, count))
        if self.views.currentWidget() is self.pages and hit.kind == "pdf":
            said.append(tr("page {:,} of {:,}").format(self.pages.page, preview.page_count))
        elif preview.page_count and hit.kind == "pdf":
            said.append(counted(preview.page_count, tr("{} page"), tr("{} pages")))
        self.position.setText("  ·  ".join(said) or preview.fields.get("title", ""))
        self.previous.setEnabled(count > 0)
        self.next.setEnabled(count > 0)

    def _note_placing(self, is_placed: bool) -> None:
        said = tr("This match cannot be placed on the page. “Show as text” has it.")
        self._note("placing", "" if is_placed else said)

    def _note(self, topic: str, text: str) -> None:
        self._notes[topic] = text
        self.notice.setText(" ".join(filter(None, self._notes.values())))
        self.notice.setVisible(bool(self.notice.text()))


def _without_matches(answer: Answer, shown: Row, preview: Preview) -> str:
    if preview.match_count or not answer.ranking.words:
        return ""
    if shown.name_marks:
        return tr("Only the name matched.")
    if any(part.kind == "meaning" for part in shown.hit.explanation.parts):
        return tr("It was found by meaning; your words are not in its text.")
    return tr("Your words are not in its text. “Why this result” shows where they are.")
