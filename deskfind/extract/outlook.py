"""Outlook msg files, whose properties are the streams of a compound file."""

import struct
from collections.abc import Iterator

from deskfind.extract.decoding import decode
from deskfind.extract.draft import Draft
from deskfind.extract.embedded import from_storage
from deskfind.extract.kinds import Kind
from deskfind.extract.mail import add_headers
from deskfind.extract.source import Member
from deskfind.extract.storage import Storage, pack, storages_of, stream_of

_SUBJECT, _BODY, _RTF_BODY, _HTML_BODY = 0x0037, 0x1000, 0x1009, 0x1013
_SENDER, _SENDER_ADDRESS, _SENDER_SMTP = 0x0C1A, 0x0C1F, 0x5D01
_NAME, _ADDRESS, _SMTP, _ROLE = 0x3001, 0x3003, 0x39FE, 0x0C15
_CONTENT, _SHORT_FILENAME, _FILENAME = 0x3701, 0x3704, 0x3707
_SENT, _RECEIVED, _CODE_PAGE, _INTERNET_CODE_PAGE = 0x0039, 0x0E06, 0x3FFD, 0x3FDE
_ROLES = {1: "To", 2: "Cc", 3: "Bcc"}
_TABLE = "__properties_version1.0"
_NAMES = "__nameid_version1.0"
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600


class _Properties:
    """The properties of a message, recipient or attachment."""

    def __init__(self, storage: Storage, header: int, charset: str | None = None) -> None:
        self._storage = storage
        table = stream_of(storage, _TABLE)[header:]
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        is_time = 0x40
        self.numbers: dict[int, int] = {
            key: value if type == is_time else value & 0xFFFFFFFF for type, key, value in rows
        }
        code_page = self.numbers.get(_CODE_PAGE) or self.numbers.get(_INTERNET_CODE_PAGE)
        self.charset = f"cp{code_page}" if code_page else charset

    def binary(self, key: int, type: int = 0x102) -> bytes:
        return stream_of(self._storage, f"__substg1.0_{key:04X}{type:04X}")

    def text(self, key: int) -> str:
        if wide := self.binary(key, 0x1F):
            return wide.decode("utf-16-le", "replace").rstrip("\0")
        return decode(self.binary(key, 0x1E).rstrip(b"\0"), self.charset)

    def person(self, name_key: int, *address_keys: int) -> str:
        name = self.text(name_key)
        # An Exchange address is a path in its directory, which means nothing to the reader.
        address = next((each for each in map(self.text, address_keys) if "@" in each), name)
        return name if address == name else f"{name} <{address}>".strip()


def read_message(storage: Storage, draft: Draft) -> Iterator[Member]:
    """Reads headers and body, and yields attachments."""
    draft.kind = Kind.MAIL
    message = _Properties(storage, 32)
    people: dict[str, list[str]] = {role: [] for role in _ROLES.values()}
    for each in storages_of(storage, "__recip"):
        recipient = _Properties(each, 8, message.charset)
        role = _ROLES.get(recipient.numbers.get(_ROLE, 1), "To")
        people[role].append(recipient.person(_NAME, _SMTP, _ADDRESS))
    headers = {role: ", ".join(names) for role, names in people.items()}
    headers["Subject"] = message.text(_SUBJECT)
    headers["From"] = message.person(_SENDER, _SENDER_SMTP, _SENDER_ADDRESS)
    add_headers(headers, draft)
    if ticks := message.numbers.get(_SENT) or message.numbers.get(_RECEIVED):
        draft.date = ticks / 10_000_000 - _SECONDS_FROM_1601_TO_1970
    draft.add(message.text(_BODY).strip() or _formatted_body(message))
    for each in storages_of(storage, "__attach"):
        if member := _attachment(each, storage, message.charset):
            yield member


def _formatted_body(message: _Properties) -> str:
    if page := message.binary(_HTML_BODY) or message.text(_HTML_BODY):
        from deskfind.extract.web import html_text

        return html_text(page)
    if packed := message.binary(_RTF_BODY):
        from compressed_rtf import decompress

        from deskfind.extract.rtf import rtf_text

        return rtf_text(decompress(packed))
    return ""


def _attachment(storage: Storage, message: Storage, charset: str | None) -> Member | None:
    properties = _Properties(storage, 8, charset)
    name = next(filter(None, map(properties.text, (_FILENAME, _SHORT_FILENAME, _NAME))), "")
    for inner in storages_of(storage, f"__substg1.0_{_CONTENT:04X}000D"):
        if _TABLE not in inner:
            return from_storage(name or "attachment", inner)
        # To stand alone, an attached mail needs a longer table header and its parent's names.
        table = stream_of(inner, _TABLE)
        alone = {
            **inner,
            _TABLE: table[:24] + bytes(8) + table[24:],
            _NAMES: message.get(_NAMES, {}),
        }
        subject = _Properties(inner, 24, charset).text(_SUBJECT) or "(no subject)"
        return Member.of(f"{subject.replace('/', ' ').lstrip('.')}.msg", pack(alone))
    return Member.of(name or "attachment", properties.binary(_CONTENT))
