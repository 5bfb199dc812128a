"""The cells of an xlsx sheet as Excel shows them, streamed so that size costs no memory."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from functools import partial

from deskfind.extract.draft import Draft
from deskfind.extract.markup import Attributes
from deskfind.extract.package import Element

NumberFormat = Callable[[float], str]

_BUILT_IN = {
    **dict(enumerate(("0", "0.00", "#,##0", "#,##0.00"), 1)),
    9: "0%",
    10: "0.00%",
    22: "d h",
    **dict.fromkeys((14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 57, 58), "d"),
    **dict.fromkeys((18, 20), "h"),
    **dict.fromkeys((19, 21, 45, 47), "h s"),
}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm')
_DIGITS = re.compile(r"[^#0?]*([#,]*[0,]*0)(?:\.(0+))?[^#0?,.]*")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|([LCRPNDTFAZG])|(&)|.)')


def header_text(header: str) -> str:
    """A page header or footer without its codes for fonts, positions and page numbers."""
    return _HEADER_CODE.sub(lambda code: " " if code[1] else code[2] or "", header)


def number_formats(styles: Iterable[Element], from_1904: bool) -> dict[str, NumberFormat]:
    """How to show a number, for each style that does not show it as stored."""
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    codes = {str(number): code for number, code in _BUILT_IN.items()}
    used = []
    for element in styles:
        if element.parent == "numFmts":
            codes[element["numFmtId"]] = element["formatCode"]
        elif element.parent == "cellXfs":
            used.append(element["numFmtId"])
    formats = {number: _number_format(codes.get(number, ""), epoch) for number in set(used)}
    return {str(style): show for style, number in enumerate(used) if (show := formats[number])}


def _number_format(code: str, epoch: datetime) -> NumberFormat | None:
    code = _LITERALS.sub("", code.lower()).partition(";")[0]
    # Dates are written one way, since how Excel shows them depends on the reader's country.
    day = "%Y-%m-%d" if "d" in code or "y" in code else ""
    time = "%H:%M:%S" if "s" in code else "%H:%M" if "h" in code else ""
    if day or time:
        return partial(_show_date, epoch, f"{day} {time}".strip())
    if not (digits := _DIGITS.fullmatch(code)):
        return None
    whole, decimals = digits[1], len(digits[2] or "")
    width = "," if "," in whole else f"0{whole.count('0')}"
    return f"{{:{width}.{decimals}{'%' if '%' in code else 'f'}}}".format


def _show_date(epoch: datetime, pattern: str, days: float) -> str:
    return (epoch + timedelta(seconds=round(days * 86400))).strftime(pattern)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


class SharedStrings:
    """A parser target that lists a workbook's strings."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self._pieces: list[str] = []
        self._text: list[str] = []
        self.data = self._pieces.append

    def start(self, tag: str, attributes: Attributes) -> None:
        self._pieces.clear()

    def end(self, tag: str) -> None:
        if tag.endswith("}t"):
            self._text.append("".join(self._pieces))
        elif tag.endswith("}rPh"):  # the text just read was a pronunciation guide
            del self._text[-1:]
        elif tag.endswith("}si"):
            self.found.append(_unescaped("".join(self._text)))
            self._text.clear()

    def close(self) -> None:
        """Called by the parser at the end."""


class Cells:
    """A parser target that writes a sheet's rows, with tabs between cells."""

    def __init__(self, strings: list[str], formats: Mapping[str, NumberFormat], draft: Draft):
        self._strings = strings
        self._formats = formats
        self._draft = draft
        self._cell: Attributes = {}
        self._pieces: list[str] = []
        self._inline: list[str] = []
        self._row: list[str] = []
        self.data = self._pieces.append

    def start(self, tag: str, attributes: Attributes) -> None:
        self._pieces.clear()
        if tag[-2:] == "}c":
            self._cell = attributes

    def end(self, tag: str) -> None:
        name = tag[tag.rfind("}") + 1 :]
        if name == "c":
            return
        if name == "v":
            if self._pieces:
                self._row.append(self._shown("".join(self._pieces)))
        elif name == "row":
            self._draft.add("\t".join(self._row))
            self._row.clear()
        elif name == "t":
            self._inline.append("".join(self._pieces))
        elif name == "rPh":
            del self._inline[-1:]
        elif name == "is":
            self._row.append(_unescaped("".join(self._inline)))
            self._inline.clear()
        elif name.endswith(("Header", "Footer")) and name != "headerFooter":
            self._draft.add(header_text("".join(self._pieces)))

    def close(self) -> None:
        """Called by the parser at the end."""

    def _shown(self, value: str) -> str:
        type = self._cell.get("t", "n")
        if type == "s":
            return self._strings[int(value)]
        if type == "b":
            return "TRUE" if value == "1" else "FALSE"
        if type != "n":
            return _unescaped(value)
        try:
            if show := self._formats.get(self._cell.get("s", "0")):
                return show(float(value))
            # Excel stores 17 digits and shows 15, which hides the noise of binary fractions.
            return value if value.isdigit() else f"{float(value):.15g}"
        except (OverflowError, ValueError):
            return value
