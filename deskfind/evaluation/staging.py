"""Writes a collection as web pages, so that the real indexer reads its titles, text and links."""

import html
import re
from pathlib import Path

from deskfind.evaluation.collection import Collection, Text

# File and folder names are searched too, so these are octal numbers in digits that make no word.
_DIGITS = str.maketrans("01234567", "!(),;=[]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f]")


def write_pages(collection: Collection, folder: Path) -> dict[str, str]:
    """Returns the document's id for each path."""
    # Ties break by path, and trec_eval breaks them by descending id: this order makes both agree.
    ordered = sorted(collection.ids, reverse=True)
    width = max(len(f"{len(ordered):o}"), 4)
    numbers = (f"{index:0{width}o}".translate(_DIGITS) for index in range(len(ordered)))
    names = {id: f"{n[:-3]}/{n[-3:]}" for id, n in zip(ordered, numbers, strict=True)}
    for name in {name.partition("/")[0] for name in names.values()}:
        (folder / name).mkdir(parents=True)
    for document in collection.documents():
        (folder / names[document.id]).write_bytes(_page(document, names))
    return {str(folder / name): id for id, name in names.items()}


def _page(document: Text, names: dict[str, str]) -> bytes:
    title, text = (html.escape(_CONTROLS.sub(" ", t)) for t in (document.title, document.text))
    links = "".join(f'<a href="../{names[id]}"></a>' for id in document.links if id in names)
    head = f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title}</title></head>'
    return f"{head}<body><p>{title}</p><p>{text}</p>{links}</body></html>".encode(errors="replace")
