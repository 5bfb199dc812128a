"""What the library for xls and ppt files leaves out, taken from their binary records."""

import struct
from collections.abc import Iterator

from deskfind.extract.decoding import decode
from deskfind.extract.worksheet import header_text

_HEADER, _FOOTER, _CONTINUE, _SHEET = 0x14, 0x15, 0x3C, 0x85
_DRAWING_GROUP, _TEXT_BOX = 0xEB, 0x1B6
_EXCEL_97 = b"\0\x06"

_STRING, _HEADERS_AND_FOOTERS, _OBJECT, _TAG_DATA, _COMMENT = 4026, 4057, 4113, 5003, 12000
_COMMENT_TEXT = 1
_NOTES, _NOTES_OWNER = 1008, 1009
_NO_SLIDE = (0, 0x80000000)
_TEXT_ENCODINGS = {4000: "utf-16-le", 4008: "latin-1"}
_MAX_NESTING = 16


def sheets(workbook: bytes) -> list[tuple[str, list[str]]]:
    """Each sheet's name, and the text of its headers, footers and text boxes."""
    is_unicode = workbook[4:6] == _EXCEL_97
    found: list[tuple[str, list[str]]] = []
    starts: dict[int, list[str]] = {}
    extras: list[str] = []
    box_left = 0
    for offset, type, data in _workbook_records(workbook):
        extras = starts.get(offset, extras)
        if type == _SHEET:
            found.append((_string(data[7:]) if is_unicode else decode(data[7:], "cp1252"), []))
            starts[int.from_bytes(data[:4], "little")] = found[-1][1]
        elif type in (_HEADER, _FOOTER) and data:
            text = _string(data[2:]) if is_unicode else decode(data[1:], "cp1252")
            extras.append(header_text(text).strip())
        elif type == _TEXT_BOX:
            box_left = int.from_bytes(data[10:12], "little")
            extras.append("")
        elif type == _CONTINUE and box_left > 0:
            text = _string(data)[:box_left]
            extras[-1] += text
            box_left -= len(text.encode("utf-16-le")) // 2
        else:
            box_left = 0
    return found


def workbook_drawings(workbook: bytes) -> bytes:
    """The pictures of a workbook, joined from the records that they are cut into."""
    pieces: list[bytes] = []
    for _, type, data in _workbook_records(workbook):
        if type == _DRAWING_GROUP or (type == _CONTINUE and pieces):
            pieces.append(data)
        elif pieces:
            break
    return b"".join(pieces)


def slide_extras(slides: bytes) -> list[str]:
    """The distinct comments, headers, footers and lines on notes pages of a presentation."""
    texts = []
    is_master = False
    for parents, type, instance, data in _slide_records(memoryview(slides), ()):
        if type == _NOTES_OWNER:
            is_master = int.from_bytes(data[:4], "little") in _NO_SLIDE
        elif type in _TEXT_ENCODINGS and _NOTES in parents and not is_master:
            texts += data.decode(_TEXT_ENCODINGS[type], "replace").splitlines()
        elif type == _STRING and (
            _HEADERS_AND_FOOTERS in parents or (_COMMENT in parents and instance == _COMMENT_TEXT)
        ):
            texts.append(data.decode("utf-16-le", "replace"))
    # An asterisk stands for a date or page number.
    return [text for text in dict.fromkeys(texts) if text != "*"]


def slide_objects(slides: bytes) -> Iterator[bytes]:
    """The embedded objects of a presentation, each a compound file compressed by zlib."""
    for _, type, is_compressed, data in _slide_records(memoryview(slides), ()):
        if type == _OBJECT and is_compressed:
            yield data[4:]


def _string(data: bytes) -> str:
    """Characters after a byte that says whether they take two bytes or one."""
    return data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")


def _workbook_records(workbook: bytes) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while offset + 4 <= len(workbook):
        type, size = struct.unpack_from("<HH", workbook, offset)
        yield offset, type, workbook[offset + 4 : offset + 4 + size]
        offset += 4 + size


def _slide_records(
    data: memoryview, parents: tuple[int, ...]
) -> Iterator[tuple[tuple[int, ...], int, int, bytes]]:
    """The enclosing types, type, instance and content of each record that holds no others."""
    offset = 0
    while offset + 8 <= len(data):
        flags, type, size = struct.unpack_from("<HHI", data, offset)
        content = data[offset + 8 : offset + 8 + size]
        if (flags & 0xF == 0xF or type == _TAG_DATA) and len(parents) < _MAX_NESTING:
            yield from _slide_records(content, (*parents, type))
        else:
            yield parents, type, flags >> 4, bytes(content)
        offset += 8 + size
