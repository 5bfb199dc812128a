"""OpenDocument texts, spreadsheets, presentations and drawings."""

import re
from collections.abc import Iterable, Iterator

from deskfind.extract import markup
from deskfind.extract.draft import Draft
from deskfind.extract.kinds import Kind
from deskfind.extract.limits import needs_password
from deskfind.extract.markup import Attributes, Rules, Walker, attribute, local
from deskfind.extract.package import Package, set_dublin_core
from deskfind.extract.source import Member

_TEXT = frozenset(("p", "h", "title", "desc", "footer-decl", "header-decl"))
_RULES = Rules(
    lines=_TEXT | {"annotation"},
    text=_TEXT,
    row="table-row",
    characters={"s": " ", "tab": "\t", "line-break": "\n"},
    skipped=frozenset(
        [
            "tracked-changes",
            "note-citation",
            "ruby-text",
            "binary-data",
            "creator",
            "date",
            "meta",
            "scripts",
            "page-number",
            "page-count",
            "sheet-name",
        ]
    ),
)
_KINDS = {"spreadsheet": Kind.SPREADSHEET, "presentation": Kind.PRESENTATION}
_PROMPTS = ("title", "outline", "subtitle", "notes")
_XML_LINE_END = re.compile(r"\n\s*")
_OWN_OBJECT = re.compile(r"[^/]+/content\.xml")
_FOREIGN_OBJECT = re.compile(r"Object ?\d+")


class _Content(Walker):
    """Also marks sheets and slides, and leaves out the prompts on master slides."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(_RULES, draft.add)
        self._draft = draft
        self._is_prompt = False
        self._in_masters = False

    def start(self, tag: str, attributes: Attributes) -> None:
        name, draft = local(tag), self._draft
        if name in _KINDS:
            draft.kind = _KINDS[name]
        elif name == "table" and draft.kind is Kind.SPREADSHEET and not self._open:
            draft.start_sheet(attribute(attributes, "name"))
        elif name == "page":
            draft.start_page()
        elif name in ("master-styles", "body"):
            self._in_masters = name == "master-styles"
        elif name == "frame" and self._in_masters:
            self._is_prompt = attribute(attributes, "class") in _PROMPTS
        super().start(tag, attributes)

    def data(self, text: str) -> None:
        if not self._is_prompt:
            # Line ends and indentation in the XML only stand for a space.
            super().data(_XML_LINE_END.sub(" ", text) if "\n" in text else text)

    def end(self, tag: str) -> None:
        if tag.endswith("}frame"):
            self._is_prompt = False
        super().end(tag)


def read_opendocument(package: Package, draft: Draft) -> Iterator[Member]:
    """Reads the content, headers, footers and charts, and yields embedded files."""
    if draft.kind not in _KINDS.values():
        draft.kind = Kind.DOCUMENT
    if any(each.name == "encryption-data" for each in package.elements("META-INF/manifest.xml")):
        raise needs_password()
    set_dublin_core(package.elements("meta.xml"), draft)
    package.parse("content.xml", _Content(draft))
    package.parse("styles.xml", _Content(draft))
    for name in filter(_OWN_OBJECT.fullmatch, package.names()):
        package.parse(name, Walker(_RULES, draft.add))
    package.add_pictures(draft)
    for name in filter(_FOREIGN_OBJECT.fullmatch, package.names()):
        from deskfind.extract.embedded import unwrap

        if member := unwrap(name, package.read(name)):
            yield member


def read_flat(blocks: Iterable[bytes], draft: Draft) -> None:
    """Reads a document saved as a single XML file."""
    markup.parse(blocks, _Content(draft))
