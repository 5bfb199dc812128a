"""HTML pages: their visible text, title, author and links."""

import re
from collections.abc import Iterator

from deskfind.extract.decoding import to_utf8
from deskfind.extract.draft import Draft
from deskfind.extract.source import BLOCK, Source
from deskfind.extract.tags import strip_tags, unescape


def _unseen(names: str) -> bytes:
    """A pattern for these elements after their `<`. XHTML may close one as `<script/>`."""
    branches = (
        # A fixed first letter lets the search pass over every other tag at once.
        rf"{first}(?i:{name[1:]}(?:\s[^<>]*+)?(?<!/)>(?:[^<]++|<(?!/{name}[\s>]))*+(?:<[^>]*+>)?)"
        for name in names.split()
        for first in (name[0], name[0].upper())
    )
    return "|".join(branches).encode()


# The look-ahead dismisses the common tags, such as span, td and tr, by two letters.
_UNSEEN = re.compile(
    rb"<(?=[!sStTrR][^pPaAdDrR]|rp)(?:!--(?:-?>|(?:[^-]++|-(?!-!?>))*+(?:--!?>)?)|r[pt]>[^<]*+|%b)"
    % _unseen("script style title")
)
_TITLE = re.compile(rb"<title(?:\s[^<>]*+)?(?<!/)>([^<]*+(?:<(?!/)[^<]*+)*+)", re.IGNORECASE)
_AUTHOR = re.compile(
    rb"""<meta\s(?=[^<>]*?name=["']?author["'\s/>])[^<>]*?content=(?:"([^"]*)|'([^']*))""",
    re.IGNORECASE,
)
_BODY = re.compile(rb"<(?:body|BODY|svg)")
_CHARSET = re.compile(rb"""<(?:meta|META|\?xml)[^<>]*?(?i:charset|encoding)\s*=["' ]*([\w-]+)""")
_LINK = re.compile(
    rb"""<[aA]\s++(?:[^\s<>]++\s++)*?(?:href|HREF)\s*+=\s*+("[^"#?]*+|'[^'#?]*+|[^\s>#?]*+)"""
)
_LOCAL = re.compile(rb"""^["']?+ *+(?!//)([^:\n]++)$""", re.MULTILINE)
_NEW_BLOCK = re.compile(rb"<(?:p|div|tr|br|li)\b", re.IGNORECASE)


def read_html(source: Source, draft: Draft) -> None:
    """Reads a page."""
    markup = _as_utf8(source.whole())
    body = _BODY.search(markup)
    head = body.start() if body else len(markup)
    if title := _TITLE.search(markup, 0, head):
        draft.set_field("title", unescape(title[1]).decode())
    if author := _AUTHOR.search(markup, 0, head):
        draft.set_field("author", unescape(author[1] or author[2] or b"").decode())
    markup = _UNSEEN.sub(b"", markup)
    for text in _texts(markup):
        draft.write(text)
        source.tick()
    targets = _LOCAL.findall(b"\n".join(dict.fromkeys(_LINK.findall(markup))))
    draft.links = unescape(b"\n".join(dict.fromkeys(targets))).decode().splitlines()


def html_text(markup: bytes | str) -> str:
    """The visible text of a page that is part of another document, such as a mail."""
    data = markup.encode(errors="replace") if isinstance(markup, str) else _as_utf8(markup)
    return b"".join(_texts(_UNSEEN.sub(b"", data))).decode()


def _as_utf8(data: bytes) -> bytes:
    declared = None if data.isascii() else _CHARSET.search(data, 0, 65536)
    return to_utf8(data, declared[1].decode() if declared else None)


def _texts(markup: bytes) -> Iterator[bytes]:
    """The text in pieces, since stripping tags takes several times a piece's size in memory."""
    start = 0
    while start < len(markup):
        cut = _NEW_BLOCK.search(markup, start + BLOCK)
        end = cut.start() if cut else len(markup)
        if text := strip_tags(markup[start:end]):
            yield text + b"\n"
        start = end
