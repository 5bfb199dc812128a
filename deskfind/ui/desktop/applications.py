"""The installed applications that can open a file."""

import configparser
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeDatabase, QStandardPaths

from deskfind.ui.language import tr

FILE = "\0"
"""Stands for the file in a command. No real argument can hold it."""
_Location = QStandardPaths.StandardLocation


class Application(NamedTuple):
    """A name to show, and a command with FILE in it."""

    name: str
    command: tuple[str, ...]


def suited_to(name: str) -> list[Application]:
    """The applications for a file of this name, the user's own first. Without one, text editors."""
    if sys.platform == "darwin":
        return [Application(tr("Text editor"), ("open", "-t", FILE))]
    if sys.platform == "win32":
        chooser = Application(tr("Choose…"), ("rundll32", "shell32.dll,OpenAs_RunDLL", FILE))
        return [Application(tr("Notepad"), ("notepad", FILE)), chooser]
    kind = QMimeDatabase().mimeTypeForFile(name, QMimeDatabase.MatchMode.MatchExtension)
    kinds = ["text/plain"] if kind.isDefault() else [kind.name(), *kind.allAncestors()]
    entries = dict.fromkeys(entry for each in kinds for entry in _entries_for(each))
    return list(filter(None, map(_application, entries)))


def text_editor() -> tuple[str, ...]:
    """The command of the user's text editor; empty if there is none."""
    return next((application.command for application in suited_to("")), ())


def command_of(program: str) -> tuple[str, ...]:
    """The command for a program that the user has picked."""
    return ("open", "-a", program, FILE) if sys.platform == "darwin" else (program, FILE)


def _entries_for(kind: str) -> Iterator[str]:
    folders = QStandardPaths.standardLocations(_Location.ApplicationsLocation)
    settings = QStandardPaths.standardLocations(_Location.GenericConfigLocation)
    lists = [Path(folder, "mimeapps.list") for folder in settings + folders]
    for path in (*lists, *(Path(folder, "mimeinfo.cache") for folder in folders)):
        parsed = _read(path)
        for section in ("Default Applications", "Added Associations", "MIME Cache"):
            yield from filter(None, parsed.get(section, kind, fallback="").split(";"))


def _application(entry: str) -> Application | None:
    parsed = _read(Path(QStandardPaths.locate(_Location.ApplicationsLocation, entry)))
    values = parsed["Desktop Entry"] if parsed.has_section("Desktop Entry") else parsed.defaults()
    if "true" in (values.get("terminal"), values.get("hidden")):
        return None
    try:
        words = shlex.split(values.get("exec", "").replace("\\\\", "\\"))
    except ValueError:
        return None
    # Only a whole argument becomes the file: inside one, a shell might read its name as code.
    command = [FILE if re.fullmatch("%[fFuU]", word) else word for word in words]
    if not command or any(re.search("%[fFuU]", word) for word in command):
        return None
    command = [word.replace("%%", "%") for word in command if not re.fullmatch(r"%\w", word)]
    return Application(values.get("name", entry), (*command, *[FILE] * (FILE not in command)))


def _read(path: Path) -> configparser.ConfigParser:
    parsed = configparser.ConfigParser(interpolation=None, strict=False, delimiters=("=",))
    with suppress(configparser.Error, UnicodeError):
        parsed.read(path, encoding="utf-8")
    return parsed
