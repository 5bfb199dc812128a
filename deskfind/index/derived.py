"""Remembers what follows from something immutable."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Deriving:
    """A base for immutable objects that others compute things from."""

    def __init__(self) -> None:
        self._derived: dict[Hashable, Any] = {}

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value for a key, computed on first use. Two threads may both compute it."""
        if key not in self._derived:
            self._derived[key] = compute()
        value: T = self._derived[key]
        return value
