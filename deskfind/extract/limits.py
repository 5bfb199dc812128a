"""How much one file may cost, and the error that ends a reading early."""

from deskfind.extract.document import State

MB = 1_000_000

MAX_TEXT = 400 * MB
"""UTF-8 bytes of text kept from one document."""
MAX_PARSED = 200 * MB
"""Bytes of a file or part that its format's library must hold in memory at once."""
MAX_DEPTH = 8
"""Levels of members below the file."""
FREE_EXPANSION = 500 * MB
EXPANSION_RATIO = 100
"""A file may unpack to FREE_EXPANSION plus this many times its size, over all levels."""
MEMBER_COST = 4096
"""What each member counts as on top of its bytes, so that millions of empty ones are refused."""


class ReadError(Exception):
    """Reading cannot go on. The document takes this state and keeps the text read so far."""

    def __init__(self, state: State, reason: str) -> None:
        super().__init__(reason)
        self.state = state
        self.reason = reason


def unknown_format() -> ReadError:
    """The error for content that no reader understands."""
    return ReadError(State.NAME_ONLY, "Its format is not one that deskfind reads.")


def unknown_compression() -> ReadError:
    """The error for a sound member that cannot be unpacked."""
    return ReadError(State.UNREADABLE, "It is compressed by a method that deskfind does not read.")


def needs_password() -> ReadError:
    """The error for encrypted content."""
    return ReadError(State.NEEDS_PASSWORD, "It is protected by a password.")


def check_parsed(size: int) -> None:
    """Refuses content that is too large to hold in memory."""
    if size > MAX_PARSED:
        reason = f"It is larger than {MAX_PARSED // MB} MB, the limit for its format."
        raise ReadError(State.PAST_LIMIT, reason)


class Budget:
    """The bytes that a file and everything in it may still unpack to."""

    __slots__ = ("_left",)

    def __init__(self, file_size: int) -> None:
        self._left = FREE_EXPANSION + EXPANSION_RATIO * file_size

    def check(self, size: int) -> None:
        """Refuses a declared size before anything is unpacked."""
        if size > self._left:
            reason = f"It unpacks to more than {EXPANSION_RATIO} times its size."
            raise ReadError(State.PAST_LIMIT, reason)

    def spend(self, size: int) -> None:
        """Counts unpacked bytes. Once overdrawn it always raises, which stops every level."""
        self._left -= size
        self.check(0)
