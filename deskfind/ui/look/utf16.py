"""Python counts code points, and Qt UTF-16 units. This is the one place that converts."""

import re
from bisect import bisect_left
from collections.abc import Callable

_ASTRAL = re.compile("[^\0-\uffff]")


def utf16_offsets(text: str) -> Callable[[int], int]:
    """A function from an offset in the text as Python counts to the offset as Qt does."""
    wide = [] if text.isascii() else [found.start() for found in _ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)
