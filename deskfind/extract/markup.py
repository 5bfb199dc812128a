"""XML, streamed and without entities or network access: any file, or a vocabulary by its rules."""

import html
import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from deskfind.extract.decoding import utf8_blocks
from deskfind.extract.draft import Draft
from deskfind.extract.source import Source

Attributes = Mapping[str, str]

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w-]+)""")
_ESCAPED_HTML = re.compile(r"</[a-zA-Z]+\d?>|<(?:br|p|img)\b|&#?\w+;")
_TAG = re.compile(r"<!\[CDATA\[|\]\]?>|<!DOCTYPE[^<>]*+(?=<)|<[/?!]?[^\W\d][^<>]*+>")
_FLAT_OPENDOCUMENT = b"<office:document "
# Code, drawing data and encoded pictures, in XHTML, SVG, FictionBook and XFA.
_NOT_TEXT = frozenset(("script", "style", "binary", "image", "metadata", "config", "localeSet"))


def local(tag: str) -> str:
    """A name without its namespace, which differs between versions of one vocabulary."""
    return tag[tag.rfind("}") + 1 :]


def attribute(attributes: Attributes, name: str) -> str:
    """The value of an attribute in any namespace; empty if there is none."""
    return next((value for key, value in attributes.items() if local(key) == name), "")


def parse(blocks: Iterable[bytes], target: Any, *, lenient: bool = False) -> None:
    """Sends UTF-8 XML to the `start`, `data` and `end` methods of `target`."""
    parser = etree.XMLParser(
        target=target,
        encoding="utf-8",
        recover=lenient,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
    )
    for block in blocks:
        parser.feed(block)
    parser.close()


@dataclass(frozen=True, slots=True)
class Rules:
    """What the elements of a vocabulary mean for its text, by local name."""

    lines: frozenset[str]
    """Each is a line. One inside another, such as a note or text box, follows it."""
    text: frozenset[str]
    """Only characters inside these are text."""
    row: str
    """Its lines are cells, and are joined by tabs."""
    characters: Mapping[str, str] = field(default_factory=dict)
    """Empty elements that stand for a character."""
    skipped: frozenset[str] = frozenset()


class Walker:
    """A parser target that writes a vocabulary's text to a draft."""

    def __init__(self, rules: Rules, write: Callable[[str], None]) -> None:
        self._rules = rules
        self._write = write
        self._open: list[tuple[str, list[str]]] = []
        self._asides: list[str] = []
        self._in_text = 0
        self._in_skipped = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        name, rules = local(tag), self._rules
        if self._in_skipped or name in rules.skipped:
            self._in_skipped += 1
            return
        if name in rules.text:
            self._in_text += 1
        if name in rules.lines or name == rules.row:
            self._open.append((name, []))
        elif name in rules.characters and self._open:
            self._open[-1][1].append(rules.characters[name])

    def data(self, text: str) -> None:
        if self._in_text and self._open and not self._in_skipped:
            self._open[-1][1].append(text)

    def end(self, tag: str) -> None:
        if self._in_skipped:
            self._in_skipped -= 1
            return
        name = local(tag)
        if name in self._rules.text:
            self._in_text -= 1
        if not self._open or self._open[-1][0] != name:
            return
        line = "".join(self._open.pop()[1]).strip()
        if not self._open:
            for text in (line, *self._asides):
                self._write(text)
            self._asides.clear()
        elif line and self._open[-1][0] == self._rules.row:
            self._open[-1][1].append(line + "\t")
        elif line:
            self._asides.append(line)

    def close(self) -> None:
        """Called by the parser at the end."""


class _AnyXml:
    """A parser target for an unknown vocabulary: an element is a line unless it sits in text."""

    def __init__(self, write: Callable[[str], None], *, values: bool) -> None:
        self._write = write
        self._wants_values = values
        self._line: list[str] = []
        self._holds_text = [False]
        self._values: list[str] = []
        self._is_empty = False
        self._in_skipped = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._in_skipped or (len(self._holds_text) > 1 and self._is_code(tag, attributes)):
            self._in_skipped += 1
            return
        if not self._holds_text[-1]:
            self.close()
        self._holds_text.append(False)
        self._is_empty = True
        if self._wants_values:
            self._values += (value for value in attributes.values() if value[:5] != "data:")

    def data(self, text: str) -> None:
        if not self._in_skipped:
            self._line.append(text)
            if not text.isspace():
                self._holds_text[-1] = True
                self._is_empty = False

    def end(self, tag: str) -> None:
        if self._in_skipped:
            self._in_skipped -= 1
            return
        self._holds_text.pop()
        if self._is_empty:
            self._line.append(" ")
        self._is_empty = False

    def close(self) -> None:
        line = " ".join("".join(self._line).split())
        self._line.clear()
        if _ESCAPED_HTML.search(line):  # as feeds hold their articles
            from deskfind.extract.web import html_text

            line = html_text(line)
        # Exports and settings keep data in attributes. They go first, so as not to cut a phrase.
        self._write(" ".join(self._values))
        self._values.clear()
        self._write(line)

    def _is_code(self, tag: str, attributes: Attributes) -> bool:
        # In someone's own data a `style` or `script` may be anything.
        return local(tag) in _NOT_TEXT and (not self._wants_values or "content-type" in attributes)


def read_xml(source: Source, draft: Draft) -> None:
    """Reads the text of any XML file, and of an OpenDocument file saved as one."""
    head = source.stream.read(1000)
    declared = _DECLARED.match(head)

    def blocks() -> Iterable[bytes]:
        source.stream.seek(0)
        return utf8_blocks(source.stream, source.tick, declared[1].decode() if declared else None)

    if _FLAT_OPENDOCUMENT in head:
        from deskfind.extract.opendocument import read_flat

        read_flat(blocks(), draft)
    elif _is_well_formed(blocks()):
        parse(blocks(), _AnyXml(draft.add, values=b"<svg" not in head), lenient=True)
    else:
        # The parser's own recovery drops text without a word: after a bare `&`, or a second root.
        for block in blocks():
            text = html.unescape(_TAG.sub(_values_of, block.decode()))
            draft.add("\n".join(filter(None, map(str.strip, text.splitlines()))))


class _Nothing:
    """A parser target that wants no events."""

    def close(self) -> None:
        """Called by the parser at the end."""


def _is_well_formed(blocks: Iterable[bytes]) -> bool:
    try:
        parse(blocks, _Nothing())
    except etree.XMLSyntaxError:
        return False
    return True


def _values_of(tag: re.Match[str]) -> str:
    values = [] if tag[0][1] in "?!" else tag[0].split('"')[1::2]
    return f"\n{' '.join(values)}\n"


def xfa_values(xml: bytes) -> str:
    """The labels and values in the XML of a PDF's XFA form."""
    lines: list[str] = []
    parse(utf8_blocks(io.BytesIO(xml)), _AnyXml(lines.append, values=False), lenient=True)
    return "\n".join(filter(None, lines))
