"""EPUB books."""

from urllib.parse import unquote

from deskfind.extract.document import State
from deskfind.extract.draft import Draft
from deskfind.extract.kinds import Kind
from deskfind.extract.limits import ReadError
from deskfind.extract.package import Package, resolve, set_dublin_core
from deskfind.extract.web import html_text


def read_epub(package: Package, draft: Draft) -> None:
    """Reads the chapters in reading order."""
    draft.kind = Kind.BOOK
    roots = [each for each in package.elements("META-INF/container.xml") if each.name == "rootfile"]
    root = roots[0]["full-path"]
    elements = package.elements(root)
    set_dublin_core(elements, draft)
    parts = {
        each["id"]: resolve(root, unquote(each["href"])) for each in elements if each.name == "item"
    }
    chapters = [parts.get(each["idref"], "") for each in elements if each.name == "itemref"]
    # Many free books encrypt their fonts, so only an encrypted chapter counts.
    locked = {unquote(each["URI"]) for each in package.elements("META-INF/encryption.xml")}
    if locked.intersection(filter(None, chapters)):
        raise ReadError(State.NEEDS_PASSWORD, "It is copy-protected.")
    for chapter in chapters:
        if chapter in package:
            draft.add(html_text(package.read(chapter)))
    package.add_pictures(draft)
