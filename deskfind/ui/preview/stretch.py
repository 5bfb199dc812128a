"""Prepares a section of stored text for reading: headings for pages, and air between paragraphs."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from deskfind.search.preview import Mark, Preview
from deskfind.ui.language import tr
from deskfind.ui.look.utf16 import utf16_offsets
from deskfind.ui.wording import one_line

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f]")
_PARAGRAPH_END = re.compile(r"(?<!\n)\n(?!\n)")
_PROSE_KINDS = ("document", "book", "web")
HEADING = -1
"""The `word` of a mark that is a page's heading and no match."""


class Stretch(NamedTuple):
    """One section. Its length and marks are in UTF-16 units."""

    section: int
    text: str
    length: int
    marks: list[Mark]


def stretch_of(preview: Preview, kind: str, section: int) -> Stretch:
    """The section as it is shown."""
    passage = preview.section(section)
    text = _CONTROL.sub(" ", passage.text)
    added = [
        (offset, "\n" * (page > 1) + _heading(preview, kind, page) + "\n")
        for offset, page in passage.pages
    ]
    if kind in _PROSE_KINDS:
        added += [(found.end(), "\n") for found in _PARAGRAPH_END.finditer(text)]
    added.sort(key=lambda insertion: insertion[0])
    places = [offset for offset, _ in added]
    shifts = [0, *accumulate(len(extra) for _, extra in added)]
    pieces = zip([0, *places], [*places, len(text)], [*(e for _, e in added), ""], strict=True)
    shown = "".join([text[start:stop] + extra for start, stop, extra in pieces])
    units = utf16_offsets(shown)
    marks = [
        Mark(
            units(start + shifts[bisect_right(places, start)]),
            units(end + shifts[bisect_left(places, end)]),
            word,
            number,
        )
        for start, end, word, number in passage.marks
    ]
    marks += [
        Mark(units(offset + shift), units(offset + shift + len(extra)), HEADING, HEADING)
        for (offset, extra), shift in zip(added, shifts, strict=False)
        if extra != "\n"
    ]
    return Stretch(section, shown, units(len(shown)), sorted(marks))


def _heading(preview: Preview, kind: str, page: int) -> str:
    if page <= len(preview.sheets):
        return "— " + tr("Sheet {}").format(one_line(preview.sheets[page - 1])) + " —"
    return "— " + (tr("Slide {}") if kind == "presentation" else tr("Page {}")).format(page) + " —"
