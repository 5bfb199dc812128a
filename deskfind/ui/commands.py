"""What a pane can ask the window to open."""

from collections.abc import Callable
from typing import NamedTuple


class Commands(NamedTuple):
    """Each opens a dialog."""

    add_folder: Callable[[], object]
    why_not_here: Callable[[], object]
    problems: Callable[[], object]
