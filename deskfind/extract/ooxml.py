"""Word, PowerPoint and Excel files since 2007."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from deskfind.extract.draft import Draft
from deskfind.extract.kinds import Kind
from deskfind.extract.markup import Attributes, Rules, Walker, local
from deskfind.extract.package import Package, resolve, set_dublin_core
from deskfind.extract.source import Member
from deskfind.extract.worksheet import Cells, SharedStrings, number_formats

# One set of rules serves the three programs: `v` is a chart's label, `text` a comment.
_RULES = Rules(
    lines=frozenset(("p", "text", "strCache", "multiLvlStrCache")),
    text=frozenset(("t", "text", "v")),
    row="tr",
    characters={"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "pt": " "},
    # Copies for older programs, moved and deleted text, and pronunciation guides.
    skipped=frozenset(("Fallback", "moveFrom", "del", "rt", "rPh")),
)
# The parts whose text belongs to the part that refers to them, in reading order.
_RELATED = [
    "drawing",
    "diagramData",
    "chart",
    "chartEx",
    "header",
    "footer",
    "footnotes",
    "endnotes",
    "notesSlide",
    "comments",
    "threadedComment",
]
_EMBEDDED = re.compile(r"/embeddings/|/afchunk", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Relation:
    type: str
    part: str


def read_ooxml(package: Package, draft: Draft) -> Iterator[Member]:
    """Reads a document, presentation or workbook, and yields the files embedded in it."""
    for part in _parts(package, "", "core-properties"):
        set_dublin_core(package.elements(part), draft)
    main = _parts(package, "", "officeDocument")[0]
    if main not in package:
        raise KeyError(main)
    if main.startswith("xl/"):
        draft.kind = Kind.SPREADSHEET
        _read_workbook(package, main, draft)
    elif main.startswith("ppt/"):
        draft.kind = Kind.PRESENTATION
        _read_slides(package, main, draft)
    else:
        draft.kind = Kind.DOCUMENT
        package.parse(main, Walker(_RULES, draft.add))
        _read_related(package, main, draft, set())
    package.add_pictures(draft)
    for name in filter(_EMBEDDED.search, package.names()):
        if not name.endswith(".rels"):
            from deskfind.extract.embedded import unwrap

            if member := unwrap(name.rpartition("/")[2], package.read(name)):
                yield member


def _relations(package: Package, part: str) -> dict[str, _Relation]:
    listing = resolve(part, f"_rels/{part.rpartition('/')[2]}.rels")
    return {
        each["Id"]: _Relation(
            each["Type"].rpartition("/")[2], resolve(part, unquote(each["Target"]))
        )
        for each in package.elements(listing)
        if each.name == "Relationship" and each["TargetMode"] != "External"
    }


def _parts(package: Package, part: str, type: str) -> list[str]:
    return [each.part for each in _relations(package, part).values() if each.type == type]


def _listed(package: Package, main: str, tag: str) -> Iterator[tuple[str, str]]:
    """The name and part of each slide or sheet, in the order shown."""
    relations = _relations(package, main)
    for element in package.elements(main):
        ids = [value for key, value in element.attributes.items() if key.endswith("}id")]
        if element.name == tag and ids and ids[0] in relations:
            yield element["name"], relations[ids[0]].part


def _read_related(package: Package, part: str, draft: Draft, seen: set[str]) -> None:
    related = [each for each in _relations(package, part).values() if each.type in _RELATED]
    for relation in sorted(related, key=lambda each: _RELATED.index(each.type)):
        if relation.part not in seen:
            seen.add(relation.part)
            package.parse(relation.part, Walker(_RULES, draft.add))
            _read_related(package, relation.part, draft, seen)


def _read_slides(package: Package, main: str, draft: Draft) -> None:
    seen: set[str] = set()
    for _, slide in _listed(package, main, "sldId"):
        draft.start_page()
        package.parse(slide, Walker(_RULES, draft.add))
        _read_related(package, slide, draft, seen)
        # What a layout shows on every slide is read with the first slide that uses it.
        for layout in _parts(package, slide, "slideLayout"):
            for part in (layout, *_parts(package, layout, "slideMaster")):
                if part not in seen:
                    seen.add(part)
                    package.parse(part, _Layout(draft))


class _Layout(Walker):
    """Leaves out the prompts in placeholders, such as "Click to edit"."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(_RULES, draft.add)
        self._is_prompt = False

    def start(self, tag: str, attributes: Attributes) -> None:
        if local(tag) == "cNvPr":  # opens every shape
            self._is_prompt = False
        elif local(tag) == "ph":
            self._is_prompt = attributes.get("type") not in ("ftr", "hdr")
        super().start(tag, attributes)

    def data(self, text: str) -> None:
        if not self._is_prompt:
            super().data(text)


def _read_workbook(package: Package, main: str, draft: Draft) -> None:
    strings = SharedStrings()
    for part in _parts(package, main, "sharedStrings"):
        package.parse(part, strings)
    styles = [each for part in _parts(package, main, "styles") for each in package.elements(part)]
    from_1904 = any(each["date1904"] in ("1", "true") for each in package.elements(main))
    formats = number_formats(styles, from_1904)
    seen: set[str] = set()
    for name, sheet in _listed(package, main, "sheet"):
        draft.start_sheet(name)
        package.parse(sheet, Cells(strings.found, formats, draft))
        _read_related(package, sheet, draft, seen)
