"""Bytes to text: UTF-8 as it is, a declared encoding if it fits, else what chardet finds."""

import codecs
import io
from collections.abc import Callable, Iterator

from deskfind.extract.source import BLOCK, Readable

_HEAD = 2000
_HOLE = bytes(16)
"""No encoding gives text this many zero bytes in a row."""
# Programs write these labels for text in the Windows code page that extends them.
_SUPERSETS = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "shift_jis": "cp932"}


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """The codec for `data`, which may stop in the middle of a character."""
    if _is_utf8(data, whole=False) or _is_scratched_utf8(data):
        return "utf-8"
    if declared and not _is_disguised(data) and _fits(data, declared):
        return _SUPERSETS.get(codecs.lookup(declared).name, declared)
    import chardet

    # Lines of plain ASCII say nothing about the encoding, and would drown the few that do.
    telling = (line for line in io.BytesIO(data) if not line.isascii())
    sample = data if _is_disguised(data) else b"".join(telling)
    found = chardet.detect(sample, prefer_superset=True, compat_names=False)
    return found["encoding"] or "utf-8"


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of `data`, without a byte-order mark."""
    return data.decode(encoding_of(data, declared), "replace").removeprefix("\ufeff")


def to_utf8(data: bytes, declared: str | None = None) -> bytes:
    """The text of `data` as valid UTF-8 with `\\n` line ends and no byte-order mark."""
    if not _is_utf8(data):
        data = decode(data, declared).encode(errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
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


def _is_utf8(data: bytes, *, whole: bool = True) -> bool:
    try:
        return not _is_disguised(data) and (
            data.isascii() or codecs.utf_8_decode(data, "strict", whole)[1] > 0
        )
    except UnicodeDecodeError:
        return False


def _is_scratched_utf8(data: bytes) -> bool:
    """Logs and joined files are often UTF-8 but for a stray byte. Legacy text is mostly strays."""
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") * 4 <= beyond_ascii and not _is_disguised(data)


def _is_disguised(data: bytes) -> bool:
    """UTF-16 and ISO-2022 can pass for other encodings, but for their zero bytes and escapes."""
    has_zeros = data.find(0, 0, _HEAD) >= 0 and data.find(_HOLE, 0, _HEAD + len(_HOLE)) < 0
    return has_zeros or (27 in data and b"\x1b$" in data)


def _fits(data: bytes, encoding: str) -> bool:
    try:
        # A label that was read as ASCII cannot be right about being UTF-16.
        if "<".encode(encoding) != b"<":
            return False
        codecs.getincrementaldecoder(encoding)().decode(data)
    except (LookupError, ValueError):
        return False
    return True
