"""Prints text so that nothing in a file or its name can act on the terminal."""

import codecs
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

BOLD, DIM, MATCH = "1", "2", "1;33"

_BIDIRECTIONAL = (*range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {
    **{code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))},
    **{code: f"\\u{code:04x}" for code in _BIDIRECTIONAL},
    # How Python holds the bytes of a name that is not UTF-8.
    **{0xDC00 + byte: f"\\x{byte:02x}" for byte in range(0x80, 0x100)},
    ord("\n"): "\\n",
}
_LOOK_ALIKES = dict(zip("“”’›×−–█", '""\'>x--#', strict=True)) | {"…": "..."}


def prepare() -> None:
    """Has output in a narrow encoding use look-alikes or `?` for the characters it lacks."""
    codecs.register_error("look-alike", _look_alikes)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, or this is a Windows app with no console.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="look-alike")


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_LOOK_ALIKES.get(character, "?") for character in lacking), error.end


def harmless(text: str) -> str:
    """The text on one line, with its control characters spelled out."""
    return text.translate(_ESCAPES)


def say(*pieces: str | tuple[str, str]) -> None:
    """Prints one line of texts, each alone or with the style that it has on a terminal."""
    coloured, line = _has_colour(), ""
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        line += f"\x1b[{style}m{harmless(text)}\x1b[m" if style and coloured else harmless(text)
    print(line)


def note(text: str) -> None:
    """Prints a line that is no part of the answer, after what has been answered so far."""
    sys.stdout.flush()
    with suppress(OSError):
        print(harmless(text), file=sys.stderr, flush=True)


def table(rows: Sequence[Sequence[str]]) -> None:
    """Prints rows, each a name and its figures, under the first one's headings."""
    shown = [list(map(harmless, row)) for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*shown, strict=True))
    for index, (name, *figures) in enumerate(shown):
        line = "  ".join([name.ljust(first), *map(str.rjust, figures, widths)])
        say((line.rstrip(), "" if index else BOLD))


def counted(count: int, noun: str, plural: str = "") -> str:
    """1 file, 1,200 files."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def size(count: float) -> str:
    """A number of bytes, as 940 kB or 1.2 GB."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6)):
        if count >= scale:
            return f"{count / scale:,.1f} {unit}"
    return f"{count / 1000:.0f} kB"


def _has_colour() -> bool:
    # Windows' older console prints escape sequences as they are.
    understands = sys.platform != "win32" or "WT_SESSION" in os.environ
    refuses = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return understands and not refuses and sys.stdout.isatty()
