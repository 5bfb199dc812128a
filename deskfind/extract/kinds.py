"""The kinds of file that users filter by."""

from enum import IntEnum


class Kind(IntEnum):
    """A family of formats. The numbers are stored in segments."""

    OTHER = 0
    PDF = 1
    DOCUMENT = 2
    SPREADSHEET = 3
    PRESENTATION = 4
    MAIL = 5
    TEXT = 6
    CODE = 7
    WEB = 8
    BOOK = 9
    ARCHIVE = 10
    PICTURE = 11
    AUDIO = 12
    VIDEO = 13


def kind_of(name: str) -> Kind:
    """The kind that a file's name suggests."""
    return Kind.OTHER
