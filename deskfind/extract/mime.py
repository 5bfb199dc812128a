"""The parts and headers of a MIME message.

The standard library parses headers and transfer encodings. Parts are split here, because its
parser visits every line of every attachment and cannot give back an attached mail unchanged.
"""

import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.parser import HeaderParser
from email.utils import collapse_rfc2231_value

from deskfind.extract.decoding import decode

_BLANK_LINE = re.compile(rb"(?:\A|\n)\r?\n")
_FOLD = re.compile(r"\r?\n")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s+(?==\?))?)+")


def header_text(value: str, charset: str | None = None) -> str:
    """A header's value as text, given with each byte as one Latin-1 character."""
    text = decode(_FOLD.sub("", value).encode("latin-1", "replace"), charset)
    return _ENCODED_WORDS.sub(_decode_words, text).strip()


def _decode_words(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(data if isinstance(data, str) else decode(data, label) for data, label in pieces)


class Part:
    """A message, or one part of it."""

    def __init__(self, data: bytes, default_type: str = "text/plain") -> None:
        blank = _BLANK_LINE.search(data)
        end = blank.end() if blank else len(data)
        self._headers = HeaderParser().parsestr(data[:end].decode("latin-1"))
        self._headers.set_default_type(default_type)
        # The parser stops at the first line that is no header, and the body starts there.
        unparsed = self._headers.get_payload()
        self._body = data[end - len(unparsed) :]
        self.type = self._headers.get_content_type()

    def header(self, name: str) -> str:
        """The decoded values of a header; empty if there is none."""
        values = self._headers.get_all(name, [])
        charset = self._headers.get_content_charset() if values else None
        return ", ".join(header_text(value, charset) for value in values)

    @property
    def filename(self) -> str:
        """The name under which it was attached, if any."""
        name = self._headers.get_param("filename", header="content-disposition")
        name = name or self._headers.get_param("name") or ""
        text = collapse_rfc2231_value(name) if isinstance(name, tuple) else header_text(name)
        return text.replace("\\", "/").rpartition("/")[2]

    @property
    def is_attachment(self) -> bool:
        return self._headers.get_content_disposition() == "attachment" or bool(self.filename)

    def content(self) -> bytes:
        """The body without its transfer encoding."""
        encoding = self._headers.get("content-transfer-encoding", "").strip().lower()
        if encoding in ("", "7bit", "8bit", "binary"):
            return self._body
        self._headers.replace_header("content-transfer-encoding", encoding)
        self._headers.set_payload(self._body.decode("ascii", "surrogateescape"))
        content = self._headers.get_payload(decode=True)
        self._headers.set_payload("")
        return content if isinstance(content, bytes) else b""

    def text(self) -> str:
        """The body as text."""
        return decode(self.content(), self._headers.get_content_charset())

    def children(self) -> Iterator["Part"]:
        """The parts of a multipart. If its boundary never occurs, the body is its one part."""
        boundary = re.escape((self._headers.get_boundary() or "").encode("latin-1", "replace"))
        default_type = "message/rfc822" if self.type == "multipart/digest" else "text/plain"
        body, start = self._body, None
        for line in re.finditer(rb"--%b(--)?[ \t]*(?:\r?\n|\Z)" % boundary, body):
            if line.start() and body[line.start() - 1] != ord("\n"):
                continue
            if start is not None:
                data = body[start : line.start()].removesuffix(b"\n").removesuffix(b"\r")
                yield Part(data, default_type)
            start = line.end()
            if line[1]:
                return
        yield Part(b"\n" + body if start is None else body[start:], default_type)
