"""A document while it is being read, so that a failure midway keeps what came before."""

import io
from collections.abc import Sequence

from deskfind.extract import limits
from deskfind.extract.document import Document, State
from deskfind.extract.kinds import Kind

_MAX_FIELD = 10_000


def one_line(text: str) -> str:
    """A name or field as a single line of valid Unicode."""
    return " ".join(text.replace("\0", " ").split()).encode(errors="replace").decode()


class Draft:
    """Collects text, pages and fields. A format's reader fills it in."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.state = State.INDEXED
        self.reason = ""
        self.links: Sequence[str] = ()
        self.date: float | None = None
        self.scans = False
        self.pictures = False
        self.fields: dict[str, str] = {}
        self._pages: list[int] = []
        self._sheets: list[str] = []
        # BytesIO grows in place and hands over its buffer, so a large body is never held twice.
        self._body = io.BytesIO()

    @property
    def has_text(self) -> bool:
        return self._body.tell() > 0

    def write(self, text: bytes) -> None:
        """Appends valid UTF-8 with `\\n` line ends as it is."""
        room = limits.MAX_TEXT - self._body.tell()
        if len(text) > room:
            self._body.write(text[:room].decode(errors="ignore").encode())
            reason = f"Only its first {limits.MAX_TEXT // limits.MB} MB of text are indexed."
            raise limits.ReadError(State.PAST_LIMIT, reason)
        self._body.write(text)

    def add(self, text: str) -> None:
        """Appends a block of text on lines of its own, unless it is blank."""
        if text := text.strip():
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            self.write(text.encode(errors="replace") + b"\n")

    def start_page(self) -> None:
        """Marks the start of a page or slide."""
        self._pages.append(self._body.tell())

    def start_sheet(self, name: str) -> None:
        """Marks the start of a sheet, whose name is also its first line."""
        self.start_page()
        self._sheets.append(one_line(name))
        self.add(name)

    def set_field(self, name: str, value: str | None) -> None:
        """Sets a field, unless the value is blank."""
        if value and (value := one_line(value[:_MAX_FIELD])):
            self.fields[name] = value

    def set_state(self, state: State, reason: str) -> None:
        self.state = state
        self.reason = reason

    def finish(
        self,
        inside: tuple[str, ...] = (),
        locator: tuple[int, ...] = (),
        size: int | None = None,
    ) -> Document:
        """The finished document. The draft lets go of its text and cannot be written to again."""
        text = self._body.getvalue()
        self._body.close()
        if self.pictures and not text and self.state is State.INDEXED:
            self.set_state(State.NO_TEXT, "It holds only pictures.")
        return Document(
            kind=self.kind,
            state=self.state,
            reason=self.reason,
            text=text,
            pages=self._pages or (),
            sheets=self._sheets or (),
            fields=self.fields,
            links=self.links,
            inside=inside,
            locator=locator,
            size=size,
            date=self.date,
            scans=self.scans,
            pictures=self.pictures,
        )
