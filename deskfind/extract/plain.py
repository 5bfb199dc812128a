"""Plain text, source code, Markdown and notebooks."""

import json
import re
from typing import Any

from deskfind.extract.decoding import decode, to_utf8, utf8_blocks
from deskfind.extract.document import State
from deskfind.extract.draft import Draft
from deskfind.extract.limits import ReadError
from deskfind.extract.source import BLOCK, Source

# Anchored to the top, after any preamble that OpenSSL writes: a manual may quote such a line.
_PRIVATE_KEY = re.compile(
    rb"\s*(?:(?:Bag Attributes|-----BEGIN (?:CERTIFICATE|EC PARAMETERS)-----)(?s:.{0,16000}?))?"
    rb"(?:-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-\d)"
)
_DATA_URI = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]+")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_PROPERTY = re.compile(r"^(title|author)[ \t]*[:=](.+)", re.MULTILINE | re.IGNORECASE)
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+)|^(\w.*)\n(?:==+|---+)[ \t]*$", re.MULTILINE)
_LINK = re.compile(r"(?:\]\(|^\[[^\]^\n]++\]:[ \t]*+)(<[^>\n]++|[^\s)]++)", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]++)[^\[\]\n]*+\]\]")
_LOCAL = re.compile(r"(?!//)([^#?:]+)(?:[#?]|$)")
_ESCAPES = re.compile(rb"\\(?:[\\/nrt]|u[0-9a-fA-F]{4})(?:\\u[0-9a-fA-F]{4})*+")
_ANSI_COLOUR = re.compile(rb"\x1b\[[\d;]*m")


def read_text(source: Source, draft: Draft) -> None:
    """Stores the text as it is, apart from encoding, line ends and a terminal's colour codes."""
    if source.size <= BLOCK:
        draft.write(_uncoloured(_without_keys(to_utf8(source.stream.read()))))
        return
    for block in utf8_blocks(source.stream, source.tick):
        draft.write(_uncoloured(block))


def read_json(source: Source, draft: Draft) -> None:
    """Stores the text with the letters and line breaks that its escapes stand for."""
    held = b""
    for block in utf8_blocks(source.stream, source.tick):
        text = held + (block if draft.has_text else _without_keys(block))
        # An escape holds no space or quote, so cutting at one leaves it whole.
        cut = max(text.rfind(b" "), text.rfind(b'"')) + 1 or len(text)
        draft.write(_ESCAPES.sub(_unescaped, text[:cut]))
        held = text[cut:]
    draft.write(_ESCAPES.sub(_unescaped, held))


def _unescaped(escapes: re.Match[bytes]) -> bytes:
    text: str = json.loads(b'"%b"' % escapes[0])
    return text.replace("\r", "").replace("\0", " ").encode(errors="replace")


def read_markdown(source: Source, draft: Draft) -> None:
    """Stores the text as written, and notes its title and links."""
    data = _without_keys(to_utf8(source.whole()))
    text = _DATA_URI.sub("", data.decode())
    draft.write(text.encode())
    _describe(text, draft)


def read_notebook(source: Source, draft: Draft) -> None:
    """Reads a Jupyter notebook's cells and their text output."""
    notebook = json.loads(decode(source.whole()))
    prose = []
    for sheet in notebook.get("worksheets", [notebook]):
        for cell in sheet["cells"]:
            text = _DATA_URI.sub("", _joined(cell.get("source") or cell.get("input")))
            draft.add(text)
            if cell.get("cell_type") == "markdown":
                prose.append(text)
            for output in cell.get("outputs", ()):
                shown = output.get("text") or output.get("data", {}).get("text/plain")
                printed = _joined(shown or output.get("evalue")).encode(errors="replace")
                draft.add(_uncoloured(printed).decode())
    _describe("\n\n".join(prose), draft)


def _joined(lines: Any) -> str:
    return "".join(lines or ())


def _uncoloured(text: bytes) -> bytes:
    return _ANSI_COLOUR.sub(b"", text) if 27 in text else text


def _without_keys(text: bytes) -> bytes:
    if _PRIVATE_KEY.match(text):
        raise ReadError(State.NAME_ONLY, "It is a private key, and those are never indexed.")
    return text


def _describe(markdown: str, draft: Draft) -> None:
    if front := _FRONT_MATTER.match(markdown):
        markdown = markdown[front.end() :]
        for name, value in _PROPERTY.findall(front[2]):
            draft.set_field(name.lower(), value.strip().strip("\"'"))
    prose = _FENCED.sub("", markdown)
    if "title" not in draft.fields and (heading := _HEADING.search(prose)):
        draft.set_field("title", (heading[1] or heading[2]).rstrip().removesuffix(" #"))
    targets = (_LOCAL.match(target.lstrip("<")) for target in _LINK.findall(prose))
    links = [target[1] for target in targets if target]
    links += [f"[[{name.strip()}]]" for name in _WIKI_LINK.findall(prose)]
    draft.links = list(dict.fromkeys(links))
