"""Reads one segment: an immutable set of documents with their lists and stored text."""

import json
from bisect import bisect_left
from functools import cached_property
from typing import Any

import numpy as np

from deskfind.arrays import Array
from deskfind.extract.document import Document, State
from deskfind.extract.kinds import Kind
from deskfind.index.columns import Ragged
from deskfind.index.compression import decompress
from deskfind.index.derived import Deriving
from deskfind.index.postings import PostingLists
from deskfind.index.record import (
    RAGGED_COLUMNS,
    TEXT_BLOCK,
    Flag,
    decode_path,
    parse_address,
)
from deskfind.index.sections import SectionFile

_LAST_CHARACTER = chr(0x10FFFF)


def folder_range(folders: list[str], prefix: str) -> slice:
    """Where a folder, given with its separator, and those below it lie among ascending folders."""
    first = bisect_left(folders, prefix)
    return slice(first, bisect_left(folders, prefix + _LAST_CHARACTER, first))


class Segment(Deriving):
    """Documents are numbered from 0. Which of them are deleted is the snapshot's business."""

    def __init__(self, file: SectionFile) -> None:
        super().__init__()
        self.file = file
        self.name = file.name
        self.count = len(file["state"])
        self.lists = PostingLists(file)
        self.ragged = {name: Ragged(file, name) for name in RAGGED_COLUMNS}
        self._columns: dict[str, Array] = {}
        self._facts = file["kind"], file["size"], file["date"]

    def column(self, name: str) -> Array:
        """One number for each document."""
        if name not in self._columns:
            self._columns[name] = self.file[name].whole()
        return self._columns[name]

    @cached_property
    def folders(self) -> list[str]:
        """What the `folder` column indexes: ascending, each ending in a separator."""
        return list(map(decode_path, Ragged(self.file, "folders").rows()))

    def facts(self, doc: int) -> tuple[int, int, float]:
        """A document's kind, size and date."""
        kinds, sizes, dates = self._facts
        return kinds.item(doc), sizes.item(doc), dates.item(doc)

    def below(self, prefixes: list[str]) -> Array:
        """Which documents lie in or below the folders, each given with its separator (bool)."""
        inside = np.zeros(len(self.folders), np.bool_)
        for prefix in prefixes:
            inside[folder_range(self.folders, prefix)] = True
        return inside.take(self.column("folder"))

    def address(self, doc: int) -> tuple[str, tuple[int, ...]]:
        """The path of a document's file, and its locator inside that file."""
        return parse_address(bytes(self.ragged["address"].view(doc)))

    def details(self, doc: int) -> dict[str, Any]:
        """Those of `inside`, `fields`, `reason`, `sheets`, `dated` and `ocr` that it has."""
        row = self.ragged["details"].view(doc)
        details: dict[str, Any] = json.loads(str(row, "ascii")) if len(row) else {}
        return details

    def text(self, doc: int, start: int = 0, stop: int | None = None) -> bytes:
        """A range of a document's text, by byte offsets."""
        first, skipped = divmod(start, TEXT_BLOCK)
        ends = self.ragged["blocks"].view(doc)
        stored = self.ragged["text"]
        origin = int(stored.bounds[doc])
        at, blocks = origin + (ends[first - 1] if first else 0), []
        for end in ends[first : None if stop is None else -(-stop // TEXT_BLOCK)]:
            blocks.append(decompress(stored.values.view(at, origin + end)))
            at = origin + end
        return b"".join(blocks)[skipped : None if stop is None else stop - start + skipped]

    def links(self, doc: int) -> list[str]:
        """A document's link targets, as written."""
        row = self.ragged["links"].view(doc)
        return decompress(row).decode().split("\n") if len(row) else []

    def document(self, doc: int) -> Document:
        """The document as its reader gave it, so that it need never be parsed again."""
        details, flags = self.details(doc), int(self.column("flags")[doc])
        return Document(
            kind=Kind(self.column("kind")[doc]),
            state=State(self.column("state")[doc]),
            reason=details.get("reason", ""),
            text=self.text(doc),
            pages=self.ragged["pages"].row(doc).tolist(),
            sheets=details.get("sheets", ()),
            fields=details.get("fields", {}),
            links=self.links(doc),
            inside=tuple(details.get("inside", ())),
            locator=self.address(doc)[1],
            size=int(self.column("size")[doc]),
            date=float(self.column("date")[doc]) if "dated" in details else None,
            scans=bool(flags & Flag.SCANS),
            pictures=bool(flags & Flag.PICTURES),
        )
