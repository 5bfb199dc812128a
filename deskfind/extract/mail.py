"""Single mails, as eml and maildir files hold them, and web pages saved as MHTML."""

import mimetypes
import re
from collections.abc import Iterator, Mapping
from email.utils import mktime_tz, parsedate_tz

from deskfind.extract.document import State
from deskfind.extract.draft import Draft, one_line
from deskfind.extract.kinds import Kind
from deskfind.extract.limits import ReadError
from deskfind.extract.mime import Part, header_text
from deskfind.extract.pictures import add_pictures
from deskfind.extract.source import Member, Source

SHOWN_HEADERS = ("Subject", "From", "To", "Cc", "Bcc")

_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\n")
_SUBJECT = re.compile(rb"(?:[^\r\n].*\n)*?subject:(.*(?:\n[ \t].*)*)", re.IGNORECASE)
_ADDRESS_OR_WORD = re.compile(r"(?:https?|mailto|cid):\S+|(\w+)")
_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_MAX_NESTING = 30


def subject_of(message: bytes) -> str:
    """The name of a message inside another file."""
    subject = _SUBJECT.match(message)
    return (header_text(subject[1].decode("latin-1")) if subject else "") or "(no subject)"


def add_headers(headers: Mapping[str, str], draft: Draft) -> None:
    """Puts SHOWN_HEADERS into their fields and at the top of the text."""
    for field, name in (("subject", "Subject"), ("title", "Subject"), ("from", "From")):
        draft.set_field(field, headers[name])
    draft.set_field("author", headers["From"])
    draft.set_field("to", ", ".join(filter(None, (headers["To"], headers["Cc"], headers["Bcc"]))))
    lines = [f"{name}: {one_line(headers[name])}\n" for name in SHOWN_HEADERS if headers[name]]
    if lines:
        draft.write("".join(lines).encode() + b"\n")


def read_mail(source: Source, draft: Draft) -> Iterator[Member]:
    """Reads a mail's headers and body, and yields its attachments."""
    draft.kind = Kind.MAIL
    message = _message(source)
    add_headers({name: message.header(name) for name in SHOWN_HEADERS}, draft)
    if (sent := _sent(message.header("Date"))) is not None:
        draft.date = sent
    texts: list[str] = []
    attached: list[Part] = []
    _sort_parts(message, texts, attached, 0)
    for text in texts:
        draft.add(text)
    for part in attached:
        if part.type in ("message/rfc822", "message/global"):
            content = part.content()
            yield Member.of(subject_of(content), content, is_message=True)
        else:
            name = part.filename or f"attachment{mimetypes.guess_extension(part.type) or ''}"
            yield Member.of(name, part.content())
    if message.type in _ENCRYPTED and "signed-data" not in message.header("Content-Type"):
        raise ReadError(State.NEEDS_PASSWORD, "It is an encrypted mail.")


def read_mhtml(source: Source, draft: Draft) -> None:
    """Reads a saved page and its frames, without the scripts and styles saved with them."""
    message = _message(source)
    draft.set_field("title", message.header("Subject"))
    parts = list(_leaves(message, 0))
    for part in [part for part in parts if part.type == "text/html"] or parts[:1]:
        draft.add(_body_text(part))
    add_pictures((part.content for part in parts if part.type[:6] == "image/"), source, draft)


def _message(source: Source) -> Part:
    data = source.whole()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    # Apple Mail puts the message's length before it and its own notes after it.
    if length := _APPLE_LENGTH.match(data):
        data = data[length.end() : length.end() + int(length[1])]
    return Part(data.removeprefix(b"\xef\xbb\xbf").lstrip())


def _sent(date: str) -> float | None:
    try:
        parsed = parsedate_tz(date)
        return float(mktime_tz(parsed)) if parsed else None
    except (OverflowError, ValueError):
        return None


def _leaves(part: Part, depth: int) -> Iterator[Part]:
    if part.type.startswith("multipart/") and depth < _MAX_NESTING:
        for child in part.children():
            yield from _leaves(child, depth + 1)
    else:
        yield part


def _sort_parts(part: Part, texts: list[str], attached: list[Part], depth: int) -> None:
    """Divides a message into the texts of its body and its attachments."""
    if part.type.startswith("multipart/") and depth < _MAX_NESTING:
        found: list[str] = []
        for child in part.children():
            _sort_parts(child, found, attached, depth + 1)
        texts += _without_repeats(found) if part.type == "multipart/alternative" else found
    elif part.type.startswith(("text/", "message/d")) and not part.is_attachment:
        texts.append(_body_text(part))
    elif not part.type.endswith(_SIGNATURES):
        attached.append(part)


def _body_text(part: Part) -> str:
    if part.type != "text/html":
        return part.text()
    from deskfind.extract.web import html_text

    return html_text(part.text())


def _without_repeats(versions: list[str]) -> Iterator[str]:
    """The last and richest version of a body, then the lines of the others that add a word."""
    seen = {""}
    for position, version in enumerate(reversed(versions)):
        lines = version.splitlines() if position else [version]
        yield "\n".join(line for line in lines if not seen.issuperset(_words(line)))
        if position + 1 < len(versions):
            seen.update(_words(version))


def _words(text: str) -> list[str]:
    return _ADDRESS_OR_WORD.findall(text.lower())
