"""Bytes to text: UTF-8 as it is, a declared encoding if it fits, else what chardet finds."""

import codecs
import io
from collections.abc import Callable, Iterator

from deskfind.extract.source import BLOCK, Readable

_HEAD = 2000
# Programs write these labels for text in the Windows code page that extends them.
_SUPERSETS = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "shift_jis": "cp932"}


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """The codec for `data`, which may stop in the middle of a character."""
    # UTF-16 and ISO-2022 can pass for UTF-8, but for their zero bytes and escapes.
    if data.find(0, 0, _HEAD) < 0 and not (27 in data and b"\x1b$" in data):
        if data.isascii() or _fits(data, "utf-8"):
            return "utf-8"
        if declared and _fits(data, declared) and "<".encode(declared) == b"<":
            return _SUPERSETS.get(codecs.lookup(declared).name, declared)
    import chardet

    # It looks at all the bytes, since the first accent of a log may be far from its start.
    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True, compat_names=False)
    return found["encoding"] or "utf-8"


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of `data`, without a byte-order mark."""
    return data.decode(encoding_of(data, declared), "replace").removeprefix("\ufeff")


def to_utf8(data: bytes, declared: str | None = None) -> bytes:
    """The text of `data` as valid UTF-8 with `\\n` line ends and no byte-order mark."""
    if not data.isascii() or 0 in data or 27 in data:
        data = decode(data, declared).encode(errors="replace")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if 13 in data else data


def utf8_blocks(
    stream: Readable, tick: Callable[[], None] | None = None, declared: str | None = None
) -> Iterator[bytes]:
    """As `to_utf8`, a block at a time. The first block that is not plain ASCII sets the codec."""
    lines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    while block := stream.read(BLOCK):
        if tick:
            tick()
        if decoder is not None:
            text = decoder.decode(block)
        elif (encoding := encoding_of(block, declared)) == "utf-8" and block.isascii():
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
