"""What reading a file gives: one document for the file and one for each member inside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from deskfind.extract.kinds import Kind


class State(IntEnum):
    """How far a document could be read. The numbers are stored in segments."""

    INDEXED = 0
    NAME_ONLY = 1
    WAITING = 2
    NO_TEXT = 3
    NEEDS_PASSWORD = 4
    DAMAGED = 5
    PAST_LIMIT = 6
    UNREADABLE = 7

    @property
    def label(self) -> str:
        """The state in plain words."""
        return _LABELS.get(self, self.name.lower().replace("_", " "))


_LABELS = {State.NEEDS_PASSWORD: "needs a password", State.PAST_LIMIT: "past a limit"}


@dataclass(frozen=True, slots=True)
class Document:
    """The searchable content of a file or member."""

    kind: Kind
    state: State = State.INDEXED
    reason: str = ""
    """Why the state is not INDEXED, as a sentence for the user."""
    text: bytes = b""
    """The body, as valid UTF-8 with `\\n` line ends."""
    pages: Sequence[int] = ()
    """The byte offset in `text` at which each page, slide or sheet starts."""
    sheets: Sequence[str] = ()
    """A spreadsheet's name for each entry of `pages`."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Any of title, author, from, to and subject."""
    links: Sequence[str] = ()
    """Distinct local link targets as written, without fragment; a wiki link is `[[name]]`."""
    inside: tuple[str, ...] = ()
    """Member names from the outermost container inwards; empty for the file itself."""
    locator: tuple[int, ...] = ()
    """The member's ordinal at each level of `inside`, since names can repeat."""
    size: int | None = None
    """A member's size in bytes."""
    date: float | None = None
    """When a mail was sent or a member last changed, in Unix seconds."""
    scans: bool = False
    """Has PDF pages without text that OCR has not read."""
    pictures: bool = False
    """Is or holds pictures that OCR has not read."""
