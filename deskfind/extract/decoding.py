"""Bytes to text: UTF-8 as it is, a declared encoding if it fits, else what chardet finds."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from deskfind.extract.source import BLOCK

_NON_ASCII = re.compile(rb"[\x80-\xff]")
_CONTEXT = 2000
# Programs write these labels for text in the Windows code page that extends them.
_SUPERSETS = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "shift_jis": "cp932"}


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """The codec for `data`, which may stop in the middle of a character."""
    # UTF-16 and ISO-2022 can pass for UTF-8, but for their zero bytes and escapes.
    narrow = data.find(0, 0, _CONTEXT) < 0
    if narrow and not (27 in data and b"\x1b$" in data):
        if data.isascii() or _fits(data, "utf-8"):
            return "utf-8"
        if declared and _fits(data, declared) and "<".encode(declared) == b"<":
            return _SUPERSETS.get(codecs.lookup(declared).name, declared)
    import chardet

    # chardet looks only at the start, and the first accent of a log may be far from it.
    first = _NON_ASCII.search(data) if narrow else None
    sample = data[max(0, first.start() - _CONTEXT) :] if first else data
    return chardet.detect(sample, prefer_superset=True, compat_names=False)["encoding"] or "utf-8"


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of `data`, without a byte-order mark."""
    return data.decode(encoding_of(data, declared), "replace").removeprefix("\ufeff")


def to_utf8(data: bytes, declared: str | None = None) -> bytes:
    """The text of `data` as valid UTF-8 with `\\n` line ends and no byte-order mark."""
    if not data.isascii() or 0 in data or 27 in data:
        data = decode(data, declared).encode(errors="replace")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if 13 in data else data


def utf8_blocks(stream: BinaryIO) -> Iterator[bytes]:
    """As `to_utf8`, a block at a time. The first block that is not plain ASCII sets the codec."""
    lines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    while block := stream.read(BLOCK):
        if decoder is not None:
            text = decoder.decode(block)
        elif (encoding := encoding_of(block)) == "utf-8" and block.isascii():
            text = block.decode()
        else:
            decoder = codecs.getincrementaldecoder(encoding)("replace")
            text = decoder.decode(block).removeprefix("\ufeff")
        yield lines.decode(text).encode(errors="replace")
    yield lines.decode("", final=True).encode()


def _fits(data: bytes, encoding: str) -> bool:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as base64
        codecs.getincrementaldecoder(encoding)().decode(data)
    except (LookupError, ValueError):
        return False
    return True
