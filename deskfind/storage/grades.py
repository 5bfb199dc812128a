"""How relevant the user has said that files are to their queries."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from deskfind.storage import versioned


class Grade(NamedTuple):
    """From 0, not relevant, to 3, just what was wanted."""

    query: str
    path: str
    inside: tuple[str, ...]
    grade: int


class Grades:
    """Reads and changes grades.json."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def all(self) -> list[Grade]:
        """Every grade, oldest first."""
        return self._parse(versioned.load(self._path).get("grades", []))

    def set(self, query: str, path: str, inside: tuple[str, ...], grade: int | None) -> None:
        """Grades a file for a query, or with None takes its grade back."""
        key = (" ".join(query.split()), path, tuple(inside))
        self._rewrite(lambda old: old[:3] != key, [] if grade is None else [Grade(*key, grade)])

    def erase(self, mentions: Callable[[str], bool]) -> None:
        """Drops the grades whose file or query mentions something forgotten."""
        if self._path.exists():
            self._rewrite(lambda old: not (mentions(old.path) or mentions(old.query)), [])

    def _rewrite(self, wanted: Callable[[Grade], bool], added: list[Grade]) -> None:
        with versioned.editing(self._path) as values:
            kept = filter(wanted, self._parse(values.get("grades", [])))
            values["grades"] = [grade._asdict() for grade in (*kept, *added)]

    def _parse(self, entries: list[dict[str, str]]) -> list[Grade]:
        try:
            return [
                Grade(e["query"], e["path"], tuple(e["inside"]), int(e["grade"])) for e in entries
            ]
        except (TypeError, KeyError, ValueError) as error:
            raise versioned.broken(self._path, repr(error)) from None
