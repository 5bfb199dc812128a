"""Writes the licence notices for all that a bundle holds of other people's work."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

from trimming import Entry

NAME = "THIRD-PARTY-NOTICES.txt"

_TEXTS = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")
_QT = ("pyside6-essentials", "shiboken6")

Notice = tuple[str, Iterable[Path]]
"""A heading, and the files that hold the terms."""


def text(entries: list[Entry]) -> str:
    """The notices for the modules and files that PyInstaller has collected."""
    sources = {os.path.realpath(source) for _, source, kind in entries if kind != "SYMLINK"}
    libraries = [s for _, s, kind in entries if kind == "BINARY" and "site-packages" not in s]
    notices = [_python(), _qt(), *_packages(sources), *_system_libraries(libraries)]
    parts = ["This copy of deskfind includes the software below, each under its own terms."]
    for heading, files in notices:
        terms = dict.fromkeys(file.read_text("utf-8", "replace").strip() for file in files)
        if not terms:
            raise LookupError(f"No licence text was found for {heading}.")
        parts += [f"{'=' * 79}\n{heading}\n{'=' * 79}", *terms]
    return "\n\n".join(parts) + "\n"


def _python() -> Notice:
    places = (
        Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix)
    )
    return f"Python {platform.python_version()}", filter(Path.exists, places)


def _qt() -> Notice:
    """Qt's wheels carry no licence text. The LGPL is written as an addition to the GPL."""
    files = ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt", "ICU.txt")
    return f"Qt, PySide6 and Shiboken6 {version(_QT[0])}", [_TEXTS / name for name in files]


def _packages(sources: set[str]) -> Iterator[Notice]:
    for package in sorted(distributions(), key=_name):
        files = {file: Path(str(file.locate())) for file in package.files or ()}
        is_held = any(os.path.realpath(path) in sources for path in files.values())
        # PyInstaller's launcher is in every bundle.
        if (is_held or _name(package) == "pyinstaller") and _name(package) not in (
            "deskfind",
            *_QT,
        ):
            terms = [
                path
                for file, path in files.items()
                if _LICENCE_FILE.search(str(file)) and file.suffix not in _CODE
            ]
            yield f"{package.name} {package.version}", terms


def _name(package: Distribution) -> str:
    return package.name.lower().replace("_", "-")


def _system_libraries(paths: list[str]) -> Iterator[Notice]:
    """Only Debian's family says where a library's terms are. Elsewhere they are Python's own."""
    if not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{Path(path).name}" for path in paths if path.startswith(("/lib", "/usr/lib"))]
    listing = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in listing.splitlines()}):
        yield package, [Path("/usr/share/doc", package, "copyright")]
