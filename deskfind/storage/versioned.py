"""JSON files of the user's own data, which carry a version and are never overwritten unread."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deskfind.errors import NewerFormatError, SettingsError
from deskfind.storage import durable

VERSION = 1


def broken(path: Path, cause: object) -> SettingsError:
    """The error for a file that cannot be understood."""
    return SettingsError(f"{path} cannot be read ({cause}). Mend it, or delete it to start afresh.")


def read_bytes(path: Path) -> bytes | None:
    """The file's content, or None if there is no such file."""
    try:
        return durable.read(path)
    except OSError as error:
        raise broken(path, error.strerror) from None


def parse(path: Path, stored: bytes | None) -> dict[str, Any]:
    """The values in a file's content."""
    try:
        values = {} if stored is None else json.loads(stored)
    except (ValueError, RecursionError) as error:
        raise broken(path, error) from None
    if not isinstance(values, dict) or not isinstance(values.get("version", VERSION), int):
        raise broken(path, "it does not hold what deskfind wrote")
    if values.get("version", VERSION) > VERSION:
        raise NewerFormatError(str(path))
    return values


def load(path: Path) -> dict[str, Any]:
    """The values in a file; none if it is missing."""
    return parse(path, read_bytes(path))


@contextmanager
def editing(path: Path) -> Iterator[dict[str, Any]]:
    """Gives the values to change, and saves them, while other processes wait their turn."""
    from filelock import FileLock

    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name(".edit.lock"), mode=0o600):
        durable.remove_unfinished(path)
        stored = read_bytes(path)
        values = parse(path, stored)
        yield values
        if values != parse(path, stored):
            content = json.dumps({"version": VERSION} | values, indent=2) + "\n"
            durable.replace(path, content.encode())
