"""How adding and forgetting a folder change the settings."""

import os
import re
from collections.abc import Callable
from typing import Any

from deskfind.errors import DeskfindError
from deskfind.indexer.scope import contains, pattern_for
from deskfind.storage.settings import Settings

Change = Callable[[Settings], dict[str, Any]]


def real_path(path: str | os.PathLike[str]) -> str:
    """The absolute path, without links, under which something is indexed."""
    return os.path.realpath(os.path.expanduser(path))


def adding(folder: str | os.PathLike[str]) -> Change:
    """Also takes back the exclusion that forgetting the folder may have left."""
    path = real_path(folder)

    def change(settings: Settings) -> dict[str, Any]:
        if not (os.fspath(folder) and os.path.isdir(path)) and path not in settings.folders:
            raise DeskfindError(f"{os.fspath(folder) or 'An empty path'} is not a folder.")
        return {
            "folders": tuple(dict.fromkeys([*settings.folders, path])),
            "exclusions": tuple(p for p in settings.exclusions if p != pattern_for(path)),
        }

    return change


def forgetting(folder: str | os.PathLike[str]) -> Change:
    """Drops the indexed folders at and below it. Inside another, it becomes an exclusion."""
    path = real_path(folder)

    def change(settings: Settings) -> dict[str, Any]:
        kept = tuple(other for other in settings.folders if not contains(path, other))
        is_inside = any(contains(other, path) for other in kept)
        if not os.fspath(folder) or (kept == settings.folders and not is_inside):
            raise DeskfindError(f"{path} is not an indexed folder, nor inside one.")
        below = pattern_for(os.path.join(path, ""))
        exclusions = [
            p
            for p in settings.exclusions
            if not p.lstrip("!").startswith(below) and p != pattern_for(path)
        ]
        return {"folders": kept, "exclusions": (*exclusions, *[pattern_for(path)] * is_inside)}

    return change


def mentioning(folder: str | os.PathLike[str]) -> Callable[[str], bool]:
    """A test for text that holds the folder's path: real, as given, or starting with `~`."""
    paths = {real_path(folder), os.path.abspath(os.path.expanduser(folder))}
    home = real_path("~")
    paths |= {"~" + path[len(home) :] for path in paths if contains(home, path)}
    paths |= {path.replace(os.sep, "/") for path in paths}
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, paths))})" + r'(?:[/\\"”\s)]|$)')
    return lambda text: bool(pattern.search(text))
