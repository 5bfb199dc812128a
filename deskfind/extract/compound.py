"""Word, Excel and PowerPoint files up to 2003, and whatever else is a compound file."""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import olefile
from office_oxide import Document, OfficeOxideError

from deskfind.extract import records
from deskfind.extract.decoding import decode
from deskfind.extract.document import State
from deskfind.extract.draft import Draft
from deskfind.extract.embedded import OFFICE_STREAMS, from_storage, unwrap
from deskfind.extract.kinds import Kind, kind_of
from deskfind.extract.limits import MAX_PARSED, needs_password, unknown_format
from deskfind.extract.pictures import add_pictures
from deskfind.extract.source import Member, Source
from deskfind.extract.storage import Storage, pack, storages_of, stream_of, unpack

_PICTURE = re.compile(rb"[\x1d\x1e]\xf0(.{4})(?:.{16}){1,2}?\xff(?=\x89PNG|\xff\xd8)", re.DOTALL)
_TABS = re.compile(r"\t\t+")
_BLANK_LINES = re.compile(r"\s*[\n\v\f]\s*")
_OBJECT_LABEL = re.compile(r"^\[Embedded [^\]\n]+\]$", re.MULTILINE)
_CUT_SHORT = re.compile(r"\[(?:output|workbook) truncated|document truncated\]")


def read_compound(source: Source, draft: Draft) -> Iterator[Member]:
    """Tells by its streams what a compound file is, reads it and yields the files in it."""
    data = source.whole()
    storage = unpack(io.BytesIO(data))
    if "EncryptedPackage" in storage or "EncryptedSummary" in storage:
        raise needs_password()
    if "__properties_version1.0" in storage:
        from deskfind.extract.outlook import read_message

        yield from read_message(storage, draft)
        return
    stream = next((name for name in OFFICE_STREAMS if name in storage), None)
    if stream is None:
        raise unknown_format()
    extension, main = OFFICE_STREAMS[stream], stream_of(storage, stream)
    draft.kind = kind_of(f".{extension}")
    _set_properties(data, draft)
    try:
        if draft.kind is Kind.DOCUMENT:
            _add_text(Document.from_bytes(data, "doc").plain_text(), draft)
        elif draft.kind is Kind.SPREADSHEET:
            _read_workbook(Document.from_bytes(data, "xls").plain_text(), main, draft)
        else:
            _read_slides(storage, main, draft)
    except OfficeOxideError as error:
        if re.search("encrypt|password", str(error), re.IGNORECASE):
            raise needs_password() from error
        raise
    drawings = records.workbook_drawings(main) if draft.kind is Kind.SPREADSHEET else main
    for each in (drawings, stream_of(storage, "Data"), stream_of(storage, "Pictures")):
        add_pictures((partial(_picture, found) for found in _PICTURE.finditer(each)), source, draft)
    yield from filter(None, _embedded(storage, main if draft.kind is Kind.PRESENTATION else b""))


def _set_properties(data: bytes, draft: Draft) -> None:
    # The other library makes up a title from the first line when there is none.
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        if not file.exists("\x05SummaryInformation"):
            return
        properties = file.getproperties("\x05SummaryInformation")
    for field, number in (("title", 2), ("author", 4)):
        value = properties.get(number)
        if isinstance(value, bytes):
            value = decode(value, f"cp{(properties.get(1) or 0) & 0xFFFF}")
        if isinstance(value, str):
            draft.set_field(field, value)


def _add_text(text: str, draft: Draft) -> None:
    draft.add(_BLANK_LINES.sub("\n", _TABS.sub("\t", _OBJECT_LABEL.sub("", text))))
    if _CUT_SHORT.search(text[-500:]):
        draft.set_state(State.PAST_LIMIT, "Only the first part of it could be read.")


def _read_workbook(text: str, workbook: bytes, draft: Draft) -> None:
    """The library gives one text, in which each sheet starts with its name after a blank line."""
    sheets = records.sheets(workbook)
    rest = f"\n\n{text}\n"
    for (name, extras), following in zip(sheets, [*sheets[1:], None], strict=False):
        draft.start_sheet(name)
        rest = rest.removeprefix(f"\n\n{name}")
        end = rest.find(f"\n\n{following[0]}\n") if following else len(rest)
        cells, rest = rest[: max(0, end)], rest[max(0, end) :]
        _add_text(cells, draft)
        draft.add("\n".join(extra for extra in extras if extra not in cells))
    _add_text(rest, draft)


def _read_slides(storage: Storage, main: bytes, draft: Draft) -> None:
    # Only the library's full model tells slides apart, and it would spell out every picture.
    lean = pack(
        {name: stream_of(storage, name) for name in ("PowerPoint Document", "Current User")}
    )
    texts = []
    for slide in Document.from_bytes(lean, "ppt").to_ir()["sections"]:
        if slide.get("title") != "Slide Master":  # what the masters show comes last
            draft.start_page()
        texts.append("".join(_model_text({**slide, "title": None})))
        _add_text(texts[-1], draft)
    shown = "\n".join(texts)
    draft.add(
        "\n".join(extra for extra in records.slide_extras(main) if extra.strip() not in shown)
    )


def _model_text(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _model_text(child)
    elif isinstance(node, dict) and node.get("type") == "text":
        yield node["text"]
    elif isinstance(node, dict):
        for key, child in node.items():
            is_note = key == "speaker_notes" and isinstance(child, str)
            yield from [child] if is_note else _model_text(child)
        yield "\n"


def _picture(header: re.Match[bytes]) -> bytes:
    (size,) = struct.unpack("<I", header[1])
    return header.string[header.end() : header.end(1) + size]


def _embedded(storage: Storage, slides: bytes) -> Iterator[Member | None]:
    pools = storages_of(storage, "ObjectPool")
    objects = [each for pool in pools for each in storages_of(pool)] + storages_of(storage, "MBD")
    for number, each in enumerate(objects, 1):
        yield from_storage(f"object{number}", each)
    for number, packed in enumerate(records.slide_objects(slides), 1):
        yield unwrap(f"object{number}", zlib.decompressobj().decompress(packed, MAX_PARSED))
