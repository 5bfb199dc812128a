"""Files embedded in documents, taken out of the wrapping that Office puts around them."""

import io
import re
import struct

from deskfind.extract.decoding import decode
from deskfind.extract.source import Member
from deskfind.extract.storage import MAGIC, Storage, pack, stream_of, unpack

OFFICE_STREAMS = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "WORKBOOK": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
}
"""The stream by which each older Office format is known."""

# The label, the path it came from, and a temporary path come before the size and the file.
_PACKAGED = re.compile(rb"..([^\0]*)\0([^\0]*)\0.{8}[^\0]*\0(.{4})", re.DOTALL)
_EXTENSIONS = {
    b"opendocument.text": "odt",
    b"opendocument.spreadsheet": "ods",
    b"opendocument.presentation": "odp",
    b"word/": "docx",
    b"xl/": "xlsx",
    b"ppt/": "pptx",
}


def unwrap(name: str, data: bytes) -> Member | None:
    """The file in an embedded object; None for one that is no file, such as an equation."""
    if not data.startswith(MAGIC):
        return Member.of(name, data)
    try:
        storage = unpack(io.BytesIO(data))
    except (OSError, ValueError):
        return Member.of(name, data)  # to be listed as damaged
    return from_storage(name.partition(".")[0], storage)


def from_storage(stem: str, storage: Storage) -> Member | None:
    """As `unwrap`, for an object inside a compound file. `stem` names a file that has no name."""
    if native := stream_of(storage, "\x01Ole10Native"):
        return from_package(native[4:])
    for stream, extension in OFFICE_STREAMS.items():
        if stream in storage:
            return Member.of(f"{stem}.{extension}", pack(storage))
    if data := stream_of(storage, "Package") or stream_of(storage, "package_stream"):
        found = (extension for sign, extension in _EXTENSIONS.items() if sign in data[:8192])
        return Member.of(f"{stem}.{next(found, 'zip')}", data)
    if (data := stream_of(storage, "CONTENTS")).startswith(b"%PDF"):
        return Member.of(f"{stem}.pdf", data)
    return None


def from_package(data: bytes) -> Member | None:
    """A file that was dragged into a document."""
    if not (header := _PACKAGED.match(data)):
        return None
    name = decode(header[2] or header[1]).rpartition("\\")[2]
    (size,) = struct.unpack("<I", header[3])
    return Member.of(name, data[header.end() : header.end() + size])
