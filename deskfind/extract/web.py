"""HTML, with no Python loop over its nodes: parsing it is the largest cost of indexing."""

import html
import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from deskfind.extract.decoding import to_utf8
from deskfind.extract.draft import Draft
from deskfind.extract.source import Source

# The parser gives all text joined, so line breaks are marked in the source beforehand. The mark
# is a form feed, because as white space it changes nothing about how the page is parsed.
_BLOCK_TAG = re.compile(
    rb"<(?=/?+(?:p|div|li|h[1-6r]|br|t(?:r|able|extarea)|d(?:[dlt]|etails)|[ou]l|pre|b(?:lockquote"
    rb"|utton)|s(?:ection|ummary)|a(?:ddress|rticle|side)|c(?:aption|enter)|f(?:ig(?:caption|ure)"
    rb"|o(?:oter|rm)|ieldset)|header|legend|main|nav|option|text)[\s/>])",
    re.IGNORECASE,
)
_CELL_TAG = re.compile(rb"<(?=[tT][dDhH][\s>]|img\s|IMG\s|input\s|label[\s>])")
_PREFORMATTED = re.compile(rb"<(?:pre|PRE)[\s>](?:[^<]++|<(?!/(?:pre|PRE)))*+")
# In XHTML these are complete elements, where an HTML parser would hide the rest of the page.
_SELF_CLOSED = re.compile(rb"<(?:script|title|style|iframe|textarea)\b[^<>]*/>")
_UNSEEN = ["script", "style", "template", "iframe", "noembed", "title", "rp", "rt"]
_CHARSET = re.compile(rb"""<(?:meta|META|\?xml)[^<>]*?(?i:charset|encoding)\s*=["' ]*([\w-]+)""")
_LOCAL_LINK = re.compile(
    rb"""<[aA]\s(?:[^<>]*?\s)??(?:href|HREF)\s*=\s*+"""
    rb"""(?:["']((?!//)[^"'#?:<>\n]++)["'#?]|((?!//)[^"'#?:<>\s]++)[\s>#?])"""
)


def read_html(source: Source, draft: Draft) -> None:
    """Reads a page's visible text, title, author and links."""
    markup = _as_utf8(source.whole())
    page = _parse(markup)
    if head := page.head:
        if title := head.css_first("title"):
            draft.set_field("title", title.text())
        if author := head.css_first('meta[name="author" i]'):
            draft.set_field("author", author.attributes.get("content"))
    draft.write(_visible_text(page))
    draft.links = _links(markup)


def html_text(markup: bytes | str) -> str:
    """The visible text of a page that is part of another document, such as a mail."""
    data = markup.encode(errors="replace") if isinstance(markup, str) else _as_utf8(markup)
    return _visible_text(_parse(data)).decode()


def _as_utf8(data: bytes) -> bytes:
    declared = None if data.isascii() else _CHARSET.search(data, 0, 65536)
    return to_utf8(data, declared[1].decode() if declared else None)


def _parse(markup: bytes) -> LexborHTMLParser:
    if b"/xhtml" in markup[:1000]:
        markup = _SELF_CLOSED.sub(b"", markup)
    markup = _PREFORMATTED.sub(lambda pre: pre[0].replace(b"\n", b"\f"), markup)
    markup = _CELL_TAG.sub(b" <", _BLOCK_TAG.sub(b"\f<", markup))
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def _visible_text(page: LexborHTMLParser) -> bytes:
    page.strip_tags(_UNSEEN)
    text = page.root.text() if page.root else ""
    lines = map(bytes.split, text.encode(errors="replace").split(b"\f"))
    return b"\n".join(map(b" ".join, filter(None, lines)))


def _links(markup: bytes) -> list[str]:
    targets = b"\n".join(dict.fromkeys(map(b"".join, _LOCAL_LINK.findall(markup))))
    return html.unescape(targets.decode()).splitlines()
