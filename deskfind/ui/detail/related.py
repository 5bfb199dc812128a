"""The "Details" tab: what is known of a hit, its identical copies, and what links to it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from deskfind.extract.kinds import kind_of
from deskfind.search.browsing import Row
from deskfind.search.records import Hit
from deskfind.ui.language import tr
from deskfind.ui.look.blocks import Block, BlockList, Heading, Item, Paragraph
from deskfind.ui.look.theme import Type
from deskfind.ui.results.actions import Actions
from deskfind.ui.state.answer import Answer
from deskfind.ui.state.search import Search
from deskfind.ui.wording import day, one_line, own_name, short_path, size, whereabouts

_MOST_LINKS = 100


class RelatedPane(BlockList):
    """A click on a listed file opens it."""

    def __init__(self, search: Search, actions: Actions) -> None:
        super().__init__(tr("Details"))
        self._search, self._actions = search, actions

    def show_rows(self, answer: Answer, rows: list[Row]) -> None:
        """Describes the first of the selected rows."""
        browser, key = answer.browser, rows[0].hit.key

        def job() -> tuple[dict[str, str], list[Hit], list[str]]:
            preview = browser.preview(key)
            return preview.fields if preview else {}, browser.copies(key), browser.links_to(key)

        def show(found: tuple[dict[str, str], list[Hit], list[str]]) -> None:
            self.show_blocks(list(self._blocks(answer, rows[0], *found)))

        self._search.browse("related", job, show)

    def clear(self) -> None:
        """Empties the list."""
        self.show_blocks([])

    def _blocks(
        self, answer: Answer, row: Row, fields: dict[str, str], copies: list[Hit], links: list[str]
    ) -> Iterator[Block]:
        hit = row.hit
        names = {
            "title": tr("Title"),
            "author": tr("Author"),
            "from": tr("From"),
            "to": tr("To"),
            "subject": tr("Subject"),
        }
        yield Heading(tr("About this file"), f"{size(hit.size)}  ·  {day(hit.date)}")
        yield Paragraph(short_path(hit.location), Type.BODY, "muted")
        for key, value in fields.items():
            yield Paragraph(f"{names[key]}: {one_line(value[:500])}")
        if copies:
            yield Heading(tr("Identical copies"), _count(len(copies), row.copies))
            yield from (self._item(copy, answer) for copy in copies)
        yield Heading(tr("Links here"), _count(len(links[:_MOST_LINKS]), len(links)))
        if not links:
            yield Paragraph(tr("None of your indexed files links to this one."), Type.BODY, "muted")
        for path in links[:_MOST_LINKS]:
            kind = kind_of(os.path.basename(path)).name.lower()
            yield self._item(replace(hit, path=path, inside=(), locator=(), kind=kind), answer)

    def _item(self, hit: Hit, answer: Answer) -> Item:
        folder, open_it = (
            whereabouts(hit, answer.settings.folders),
            partial(self._actions.open, [hit]),
        )
        item = Item(hit.kind, one_line(own_name(hit)), folder, action=open_it)
        item.fill_menu = partial(self._actions.fill_menu, [hit])
        return item


def _count(shown: int, total: int) -> str:
    return f"{total:,}" if shown == total else tr("{:,} of {:,}").format(shown, total)
