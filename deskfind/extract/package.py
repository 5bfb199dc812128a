"""A zip file that is one document made of parts, as Office, OpenDocument and EPUB files are."""

import posixpath
from collections.abc import Iterable
from functools import partial
from typing import Any
from zipfile import ZipFile

from deskfind.extract import markup
from deskfind.extract.decoding import utf8_blocks
from deskfind.extract.draft import Draft
from deskfind.extract.limits import check_parsed
from deskfind.extract.markup import Attributes, local
from deskfind.extract.pictures import add_pictures
from deskfind.extract.source import Source
from deskfind.extract.unpacking import Unpacked

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp")


class Element:
    """An element of a small part, such as a manifest."""

    def __init__(self, name: str, attributes: Attributes, parent: str) -> None:
        self.name = name
        self.attributes = attributes
        self.parent = parent
        self.text = ""

    def __getitem__(self, name: str) -> str:
        return markup.attribute(self.attributes, name)


class _Elements:
    """A parser target that lists every element in order."""

    def __init__(self) -> None:
        self.found: list[Element] = []
        self._open = [Element("", {}, "")]

    def start(self, tag: str, attributes: Attributes) -> None:
        self._open.append(Element(local(tag), attributes, self._open[-1].name))
        self.found.append(self._open[-1])

    def data(self, text: str) -> None:
        self._open[-1].text += text

    def end(self, tag: str) -> None:
        self._open.pop()

    def close(self) -> None:
        """Called by the parser at the end."""


class Package:
    """Reads parts by name, in any case, within the file's budget."""

    def __init__(self, archive: ZipFile, source: Source) -> None:
        self.source = source
        self._archive = archive
        self._parts = {
            info.filename.replace("\\", "/").lower(): info
            for info in archive.infolist()
            if not info.is_dir()
        }

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def names(self) -> list[str]:
        """The names of the parts, in the order stored."""
        return [info.filename.replace("\\", "/") for info in self._parts.values()]

    def read(self, name: str) -> bytes:
        """All of one part."""
        info = self._parts[name.lower()]
        check_parsed(info.file_size)
        with self._archive.open(info) as part:
            return Unpacked(part, self.source).read(info.file_size)

    def parse(self, name: str, target: Any) -> None:
        """Streams an XML part to a parser target. A missing part is taken as empty."""
        if (info := self._parts.get(name.lower())) and info.file_size:
            with self._archive.open(info) as part:
                markup.parse(utf8_blocks(Unpacked(part, self.source)), target)

    def elements(self, name: str) -> list[Element]:
        """Every element of a small XML part."""
        target = _Elements()
        self.parse(name, target)
        return target.found

    def add_pictures(self, draft: Draft) -> None:
        """Adds the text of the document's pictures, leaving out its thumbnail."""
        add_pictures(
            (
                partial(self.read, name)
                for name in self._parts
                if name.endswith(_PICTURES) and "thumbnail" not in name
            ),
            self.source,
            draft,
        )


def resolve(part: str, target: str) -> str:
    """The name of the part that `part` refers to as `target`."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target)).lstrip("/")


def set_dublin_core(elements: Iterable[Element], draft: Draft) -> None:
    """Takes title and author from the properties that all three families use."""
    values: dict[str, str] = {}
    for element in elements:
        values.setdefault(element.name, element.text)
    draft.set_field("title", values.get("title"))
    draft.set_field("author", values.get("initial-creator") or values.get("creator"))
