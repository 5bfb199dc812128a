"""The user's search history and saved searches."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from deskfind.storage import versioned

HISTORY_LENGTH = 200


class SavedSearch(NamedTuple):
    """A query kept under a name, with the filters and order that were chosen for it."""

    name: str
    query: str
    filters: tuple[tuple[str, str], ...] = ()
    sort: str = "relevance"


class Searches:
    """Reads and changes searches.json."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def history(self) -> list[str]:
        """Past queries, newest first."""
        return self._history(versioned.load(self._path))

    def remember(self, query: str) -> None:
        """Puts a query at the top of the history."""
        with versioned.editing(self._path) as values:
            history = dict.fromkeys([query, *self._history(values)])
            values["history"] = list(history)[:HISTORY_LENGTH]

    def clear_history(self) -> None:
        """Forgets all past queries."""
        with versioned.editing(self._path) as values:
            values.pop("history", None)

    def saved(self) -> list[SavedSearch]:
        """The saved searches, oldest first."""
        return self._saved(versioned.load(self._path))

    def save(self, search: SavedSearch) -> None:
        """Saves a search, in place of any with its name."""
        with versioned.editing(self._path) as values:
            self._keep(values, lambda other: other.name != search.name)
            values["saved"].append(search._asdict())

    def delete(self, name: str) -> None:
        """Deletes a saved search."""
        with versioned.editing(self._path) as values:
            self._keep(values, lambda search: search.name != name)

    def erase(self, mentions: Callable[[str], bool]) -> None:
        """Drops the past and saved searches whose query or filters mention something forgotten."""
        if not self._path.exists():
            return
        with versioned.editing(self._path) as values:
            values["history"] = [q for q in self._history(values) if not mentions(q)]
            self._keep(
                values, lambda s: not any(map(mentions, [s.query, *dict(s.filters).values()]))
            )

    def _history(self, values: dict[str, Any]) -> list[str]:
        if not isinstance(history := values.get("history", []), list):
            raise versioned.broken(self._path, "its history is not a list")
        return list(map(str, history))

    def _keep(self, values: dict[str, Any], wanted: Callable[[SavedSearch], bool]) -> None:
        values["saved"] = [search._asdict() for search in self._saved(values) if wanted(search)]

    def _saved(self, values: dict[str, Any]) -> list[SavedSearch]:
        try:
            return [
                SavedSearch(**{**entry, "filters": tuple(map(tuple, entry.get("filters", ())))})
                for entry in values.get("saved", [])
            ]
        except (TypeError, AttributeError) as error:
            raise versioned.broken(self._path, error) from None
