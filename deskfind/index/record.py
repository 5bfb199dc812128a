"""What a segment keeps about a document, besides its posting lists."""

import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag

from xxhash import xxh3_64_intdigest

from deskfind.extract.document import Document
from deskfind.index.inversion import Field

TEXT_BLOCK = 1 << 14
"""Stored text is compressed in blocks of this many bytes, so a snippet opens one or two."""
ANCHOR_STEP = 32
"""The byte offset of every 32nd position is stored, so a snippet analyses only its own words."""


class Flag(IntFlag):
    """Bits of the `flags` column."""

    MEMBER = 1
    SCANS = 2
    PICTURES = 4
    LINKS = 8
    OCR = 16


def length_column(field: Field) -> str:
    """The name of the column with each document's number of positions in a field."""
    return f"length.{field.name.lower()}"


NUMBER_COLUMNS = {
    "path_key": "u8",  # shared by a file and its members
    "stamp": "u8",  # changes with the file; 0 where it must be read again
    "digest": "u8",  # of the content; 0 where there is none
    "size": "i8",
    "date": "f8",
    "kind": "u1",
    "state": "u1",
    "flags": "u1",
    "members": "u4",  # how many documents lie inside this file
    "text_key": "u8",  # a hash of the text and its pages, under which its vectors are kept
    "text_size": "u4",
    "name_key": "u8",  # `whole_keys` of the name, the name less its extension, and the title
    "stem_key": "u8",
    "title_key": "u8",
    **{length_column(field): "u4" for field in Field},
}
RAGGED_COLUMNS = (
    "address",  # see `address`
    "name",  # folded, with a newline
    "details",  # JSON, or nothing
    "text",  # compressed blocks
    "blocks",  # where each block ends in `text`
    "anchors",  # see ANCHOR_STEP; then the size of the text
    "pages",
    "links",  # compressed lines
)


@dataclass(frozen=True, slots=True)
class Source:
    """The file on disk that a document comes from."""

    path: str
    below: int
    """Where in `path` the names below the indexed folder start."""
    stamp: int
    size: int
    modified: float
    digest: int = 0


@dataclass(frozen=True, slots=True)
class Record:
    """A document on its way into a segment."""

    source: Source
    document: Document
    members: int = 0
    ocr_keys: Sequence[str] = ()

    @property
    def name(self) -> str:
        """The name of the member, or else of the file."""
        inside = self.document.inside
        return inside[-1] if inside else self.source.path.rpartition(os.sep)[2]


def encode_path(path: str) -> bytes:
    """Bytes that sort as the path does, and that give back any path on any system."""
    return path.encode(errors="surrogatepass")


def decode_path(data: bytes) -> str:
    """The inverse of `encode_path`."""
    return data.decode(errors="surrogatepass")


def path_key(path: str) -> int:
    """The number by which a file's documents are found."""
    return xxh3_64_intdigest(encode_path(path))


def address(path: str, locator: tuple[int, ...]) -> bytes:
    """Names one document, and sorts by path with members after their file."""
    if not locator:
        return encode_path(path)
    return encode_path(path) + b"\0" + struct.pack(f">{len(locator)}I", *locator)


def parse_address(data: bytes) -> tuple[str, tuple[int, ...]]:
    """The inverse of `address`."""
    path, _, locator = data.partition(b"\0")
    return decode_path(path), struct.unpack(f">{len(locator) // 4}I", locator) if locator else ()
