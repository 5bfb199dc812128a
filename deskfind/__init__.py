"""Desktop search: fast, exact, and able to explain its ranking."""

from typing import TYPE_CHECKING

from deskfind.errors import DeskfindError

if TYPE_CHECKING:
    from deskfind.library.library import Library

__all__ = ["DeskfindError", "Library"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Importing any module of the package runs this file, and most of them need no search.
    if name == "Library":
        from deskfind.library.library import Library

        return Library
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
