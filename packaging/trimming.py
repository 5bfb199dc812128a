"""Chooses which of the files that PyInstaller finds go into the bundle."""

import re
import sys
from pathlib import PurePath

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its name in the bundle, its source, and its kind."""

UNUSED_MODULES = [
    "readline",  # It is under the GPL.
    *("curses", "tkinter", "PIL.ImageQt", "PIL.ImageTk", "setuptools", "zstandard.backend_cffi"),
    # Optional imports of our dependencies, which a developer's environment may happen to hold.
    *("cffi", "cryptography", "hypothesis", "mypy", "pypdf", "pytest", "scipy"),
]

_UNUSED_FILES = re.compile(
    r"""
    # Qt on a device without a desktop, and its OpenGL, QML and PDF parts.
      plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland-graphics-[\w-]+)/
    | plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
    | Qt6?(EglFS|EglFs|OpenGL|Pdf|Qml|Quick|VirtualKeyboard) | qtvirtualkeyboard | opengl32sw
    # Qt's network is used for a local socket alone, and Pillow decodes the pictures.
    | plugins/(networkinformation|tls)/ | plugins/imageformats/(?!(lib)?qsvg)
    | PySide6/(Qt/)?translations/
    # For programs in C. The Python module has a copy of its own inside.
    | libonnxruntime\.so
    """,
    re.VERBOSE,
)

# Linux's desktop libraries must match the system's drivers, fonts and themes, so they stay
# behind. These come along: Python's own, and the X helpers that desktops often lack.
_CARRIED_LIBRARIES = re.compile(
    r"lib(python|bz2|crypto|expat|ffi|lzma|mpdec|sqlite3|ssl|uuid|z\.|zstd"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)


def needed(entries: list[Entry]) -> list[Entry]:
    """The entries that deskfind uses."""
    return [
        entry
        for entry in entries
        if not _UNUSED_FILES.search(PurePath(entry[0]).as_posix()) and not _is_the_systems(entry)
    ]


def _is_the_systems(entry: Entry) -> bool:
    name, source, kind = entry
    is_library = sys.platform == "linux" and kind == "BINARY" and "site-packages" not in source
    return is_library and not _CARRIED_LIBRARIES.match(name)
