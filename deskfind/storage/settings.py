"""What the user has chosen."""

import locale
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from deskfind.errors import SettingsError
from deskfind.storage import versioned
from deskfind.text import stemming

MODELS = ("standard", "bm25", "tfidf", "cosine", "boolean", "meaning", "hybrid")
OCR_MODES = ("none", "scans", "all")


def default_languages() -> tuple[str, ...]:
    """English, and the system's language where it has a stemmer."""
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    system = (next(filter(None, variables), None) or locale.getlocale()[0] or "").split("_")[0]
    language = stemming.LANGUAGE_CODES.get(system, system.lower())
    return tuple(dict.fromkeys(["english", *{language}.intersection(stemming.languages())]))


class Settings(NamedTuple):
    """The contents of settings.json."""

    folders: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    """Patterns in gitignore syntax, relative to each folder or starting with one."""
    ocr: str = "scans"
    languages: tuple[str, ...] = ("english",)
    """Whose word forms match."""
    model: str = ""
    """The ranking model; left empty, `hybrid` with meaning search and `standard` without."""
    meaning: bool = False
    meaning_model: str = "Xenova/all-MiniLM-L6-v2"
    """A name on Hugging Face, or a folder."""
    rerank: bool = False
    tray: bool = False

    @property
    def default_model(self) -> str:
        """The model that ranks a search which names none."""
        return self.model or ("hybrid" if self.meaning else "standard")


def _settings(values: Mapping[str, Any]) -> Settings:
    """Raises ValueError for a value of the wrong type or outside its choices."""
    chosen: dict[str, Any] = {"languages": default_languages()}
    choices = {"ocr": OCR_MODES, "model": ("", *MODELS), "languages": stemming.languages()}
    for name, default in Settings._field_defaults.items():
        if name not in values:
            continue
        value = tuple(values[name]) if isinstance(values[name], list) else values[name]
        items = value if isinstance(value, tuple) else (str(value),)
        if type(value) is not type(default) or not all(isinstance(item, str) for item in items):
            raise ValueError(f"{name} cannot be {values[name]!r}")
        if name in choices and not set(items) <= set(choices[name]):
            raise ValueError(f"{name} must be among: {', '.join(filter(None, choices[name]))}")
        chosen[name] = tuple(map(_folder, items)) if name == "folders" else value
    return Settings(**chosen)


def _folder(written: str) -> str:
    """A folder that was typed into the file may start with `~` or end in a separator."""
    path = os.path.normpath(os.path.expanduser(written))
    if not os.path.isabs(path) or "\0" in path:
        raise ValueError(f"folders must be full paths, not {written!r}")
    return path


class SettingsFile:
    """Reads and changes the settings, which other processes may change too."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._last: tuple[bytes | None, Settings] | None = None

    def read(self) -> Settings:
        """The settings as they are now."""
        stored, last = versioned.read_bytes(self._path), self._last
        if last is None or last[0] != stored:
            last = self._last = stored, self._checked(versioned.parse(self._path, stored))
        return last[1]

    def change(self, changes: Callable[[Settings], Mapping[str, Any]]) -> Settings:
        """Saves the new values that `changes` gives for the present settings."""
        with versioned.editing(self._path) as values:
            before = self._checked(values)
            new = changes(before)
            if unknown := set(new) - set(Settings._fields):
                raise SettingsError(f"There is no setting named {min(unknown)}.")
            # The languages are saved too, so that processes in different locales agree.
            merged = {"languages": before.languages, **values, **new}
            try:
                after = _settings(merged)
            except ValueError as error:
                raise SettingsError(f"The setting {error}.") from None
            values.update({k: list(v) if isinstance(v, tuple) else v for k, v in merged.items()})
        return after

    def _checked(self, values: Mapping[str, Any]) -> Settings:
        try:
            return _settings(values)
        except ValueError as error:
            raise versioned.broken(self._path, error) from None
