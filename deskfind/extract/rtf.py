"""Rich Text Format. The library reads the body, so the rest is first moved into it."""

import re
from collections.abc import Iterator
from functools import partial

from striprtf.striprtf import rtf_to_text

from deskfind.extract.draft import Draft
from deskfind.extract.pictures import add_pictures
from deskfind.extract.source import Member, Source

_ASIDES = "header[lrf]?|footer[lrf]?|footnote|annotation|shptxt"
_NOT_BODY = "title|author|pict|objdata|fldinst|nonshppict|shprslt|themedata|datastore"
_GROUP = re.compile(
    rf"\{{\s*(?:\\\*\s*)?\\(?:({_ASIDES})|({_NOT_BODY}))(?![a-z]) ?"
    r"|(\{)|(\})|\\bin(\d+) ?|\\[\\{}]"
)
_CELL = re.compile(r"(\\\\)|\\(?:nest)?cell(?![a-z])")
_EIGHT_BIT = {byte: f"\\'{byte:02x}" for byte in range(128, 256)}
_MAC_ONLY_CHARSET = re.compile(r"\\fcharset(?:7[89]|8\d)\b")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")
_PICTURE_DATA = re.compile(r"(?:89504e47|ffd8ff)[0-9a-f\s]+", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n\s*\n")


class _Parts:
    """An RTF document with the groups that the library would drop taken out."""

    def __init__(self, data: bytes) -> None:
        rtf = data.decode("latin-1")
        self.groups: dict[str, list[str]] = {}
        body: list[str] = []
        # For each open group that is being taken out: its name, depth and pieces.
        taken: list[tuple[str, int, list[str]]] = [("", -1, body)]
        depth = position = kept = 0
        while token := _GROUP.search(rtf, position):
            position = token.end()
            name, pieces = "aside" if token[1] else token[2], taken[-1][2]
            if name or token[5]:
                pieces.append(rtf[kept : token.start()])
                position = kept = position + int(token[5] or 0)
            if name or token[3]:
                depth += 1
                if name:
                    taken.append((name, depth, []))
            elif token[4]:
                if depth == taken[-1][1]:
                    pieces.append(rtf[kept : token.start()])
                    kept = position
                    self._keep(taken.pop()[0], "".join(pieces), [each[0] for each in taken])
                depth -= 1
                if depth == 0:
                    position = token.start()
                    break
        else:
            position = len(rtf)
        self.is_whole = depth == 0
        self.body = "".join(body) + (rtf[kept:position] if len(taken) == 1 else "")

    def _keep(self, name: str, content: str, outer: list[str]) -> None:
        # These two hold a second copy for older programs.
        if "nonshppict" not in outer and "shprslt" not in outer:
            self.groups.setdefault(name, []).append(content)

    def text(self) -> str:
        asides = (f"\\par {{{aside}}}" for aside in self.groups.get("aside", ()))
        return _plain(self.body + "".join(asides) + "}")

    def property(self, name: str) -> str:
        code_page = _CODE_PAGE.search(self.body)
        value = self.groups.get(name, [""])[-1]  # a copy in Unicode follows the plain one
        return _plain(f"{{\\rtf1{code_page[0] if code_page else ''} {value}}}")


def _plain(rtf: str) -> str:
    rtf = _CELL.sub(lambda cell: cell[1] or r"\tab", rtf.translate(_EIGHT_BIT))
    # The library names codecs for these that Python does not have.
    text: str = rtf_to_text(_MAC_ONLY_CHARSET.sub(r"\\fcharset1", rtf), errors="replace")
    # RTF writes a character beyond 16 bits as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _BLANK_LINES.sub("\n\n", re.sub("\t\t+", "\t", text))


def rtf_text(data: bytes) -> str:
    """The text of RTF that is part of another document."""
    return _Parts(data).text()


def read_rtf(source: Source, draft: Draft) -> Iterator[Member]:
    """Reads the body, then headers, notes, comments and text boxes, and yields embedded files."""
    parts = _Parts(source.whole())
    draft.set_field("title", parts.property("title"))
    draft.set_field("author", parts.property("author"))
    draft.add(parts.text())
    pictures = filter(None, map(_PICTURE_DATA.search, parts.groups.get("pict", ())))
    add_pictures((partial(_unhex, picture[0]) for picture in pictures), source, draft)
    for number, digits in enumerate(parts.groups.get("objdata", ()), 1):
        if member := _embedded(f"object{number}", _unhex(digits)):
            yield member
    if not parts.is_whole:
        raise EOFError


def _unhex(digits: str) -> bytes:
    digits = re.sub("[^0-9a-fA-F]+", "", digits)
    return bytes.fromhex(digits[: len(digits) // 2 * 2])


def _embedded(name: str, data: bytes) -> Member | None:
    from deskfind.extract.embedded import from_package, unwrap
    from deskfind.extract.storage import MAGIC

    # After a version and a type come the program, topic, item and content, each with its size.
    offset, fields = 8, []
    for _ in range(4):
        size = int.from_bytes(data[offset : offset + 4], "little")
        fields.append(data[offset + 4 : offset + 4 + size])
        offset += 4 + size
    if fields[3].startswith(MAGIC):
        return unwrap(name, fields[3])
    return from_package(fields[3]) if fields[0] == b"Package\0" else None
