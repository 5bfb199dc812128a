"""Hands files to other applications, and never runs one as a program."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from deskfind.errors import DeskfindError
from deskfind.extract.kinds import Kind, extension_of, kind_of
from deskfind.text.folding import readable
from deskfind.ui.desktop.applications import FILE, text_editor
from deskfind.ui.language import tr
from deskfind.ui.wording import folder_name

_PROGRAMS = re.compile(
    "apk|appimage|bash|bat|bin|cmd|com|deb|desktop|dmg|exe|flatpak|flatpakref|hta|jar|jnlp|lnk|msi"
    "|ps1|pyc|pyw|rpm|run|scr|sh|snap|url|vbs|zsh"
)
_PROGRAM_STARTS = (b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_UNKNOWN_KINDS = (Kind.CODE, Kind.OTHER)
_REVEAL_SECONDS = 10


def url_of(path: str) -> QUrl:
    """Made from bytes, so that it also holds a name that is not UTF-8."""
    return QUrl.fromEncoded(Path(path).as_uri().encode())


def path_of(url: QUrl) -> str:
    """The path of a local URL."""
    if sys.platform == "win32":
        return os.path.normpath(url.toLocalFile())
    return os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))


def has_program_name(name: str) -> bool:
    """Windows and macOS run files by extension, so there only known documents are trusted."""
    is_unknown = sys.platform != "linux" and kind_of(name) in _UNKNOWN_KINDS
    return is_unknown or bool(_PROGRAMS.fullmatch(extension_of(name)))


def open_if_program(path: str) -> bool:
    """Shows a script in a text editor, and refuses any other program. False for a document."""
    with open(path, "rb") as file:
        head = file.read(4096)
    name = os.path.basename(path)
    is_runnable = sys.platform != "win32" and os.access(path, os.X_OK)
    if not (
        has_program_name(name)
        or head.startswith(_PROGRAM_STARTS)
        or (b"[Desktop Entry]" in head and kind_of(name) is Kind.OTHER)
        or (is_runnable and (head.startswith(b"#!") or kind_of(name) in _UNKNOWN_KINDS))
    ):
        return False
    if b"\0" in head or not (editor := text_editor()):
        said = tr("{} could run as a program, so it was not opened. Use “Open with” instead.")
        raise DeskfindError(said.format(folder_name(path)))
    launch(editor, path)
    return True


def open_path(path: str) -> None:
    """Opens a document or folder in its usual application. For the UI thread."""
    if readable(path) != path and sys.platform == "linux":
        launch(("xdg-open", FILE), path)  # Qt would lose the bytes that are not UTF-8.
    elif not QDesktopServices.openUrl(url_of(path)):
        said = tr("No application is set up to open {}. Try “Open with”.")
        raise DeskfindError(said.format(folder_name(path)))


def launch(command: Sequence[str], path: str) -> None:
    """Starts an application on a file, and lets it outlive the window."""
    quiet = subprocess.DEVNULL
    try:
        child = subprocess.Popen(
            [part.replace(FILE, path) for part in command],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
    except OSError as error:
        said = tr("{} could not be started: {}.").format(command[0], error.strerror)
        raise DeskfindError(said) from error
    threading.Thread(target=child.wait, daemon=True).start()


def reveal(path: str) -> bool:
    """Selects a file in the file manager. False if none answered."""
    if sys.platform != "linux":
        launch(
            ("open", "-R", FILE) if sys.platform == "darwin" else ("explorer", "/select,", FILE),
            path,
        )
        return True
    service = "org.freedesktop.FileManager1"
    command = [
        *("dbus-send", "--session", "--print-reply", f"--dest={service}"),
        *("/org/freedesktop/FileManager1", f"{service}.ShowItems"),
        *(f"array:string:{Path(path).as_uri()}", "string:"),
    ]
    try:
        return not subprocess.run(command, capture_output=True, timeout=_REVEAL_SECONDS).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
