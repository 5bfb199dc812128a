"""Says what to install when Qt cannot start. It imports no Qt, since that may be what failed."""

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

# Each library, with its package on Debian and Ubuntu, and on Fedora.
_PACKAGES = {
    "libEGL": ("libegl1", "libglvnd-egl"),
    "libGL": ("libgl1", "libglvnd-glx"),
    "libX11": ("libx11-6", "libX11"),
    "libX11-xcb": ("libx11-xcb1", "libX11-xcb"),
    "libdbus-1": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig": ("libfontconfig1", "fontconfig"),
    "libfreetype": ("libfreetype6", "freetype"),
    "libglib-2.0": ("libglib2.0-0", "glib2"),
    "libgssapi_krb5": ("libgssapi-krb5-2", "krb5-libs"),
    "libgthread-2.0": ("libglib2.0-0", "glib2"),
    "libxcb": ("libxcb1", "libxcb"),
    "libxcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util": ("libxcb-util1", "xcb-util"),
    "libxkbcommon": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
_MISSING = re.compile(r"(lib[\w.+-]+?)\.so\.(\d+)(?: => not found|: cannot open shared object)")


def advice(cause: str) -> str:
    """The message for a failure to load Qt, or to reach the screen."""
    missing = dict(_MISSING.findall(cause + "\n" + _plugin_libraries()))
    known = {name: version for name, version in missing.items() if not name.startswith("libQt")}
    if known:
        packages = [
            _PACKAGES.get(name, (f"{name.lower()}{version}", f"'{name}.so.{version}()(64bit)'"))
            for name, version in known.items()
        ]
        debian, fedora = (" ".join(dict.fromkeys(each)) for each in zip(*packages, strict=True))
        return (
            f"deskfind's window needs system libraries that are missing: {', '.join(known)}.\n"
            f"  Debian, Ubuntu:  sudo apt install {debian}\n"
            f"  Fedora:          sudo dnf install {fedora}"
        )
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not has_screen:
        cause = "There is no graphical desktop here (DISPLAY and WAYLAND_DISPLAY are not set)."
    return (
        f"deskfind cannot open its window. {cause.strip()}\n"
        "The command line works without one: see `deskfind --help`."
    )


def _plugin_libraries() -> str:
    """The loader names only the first missing library, and ldd names them all."""
    import subprocess

    spec = find_spec("PySide6")
    if sys.platform != "linux" or not (spec and spec.origin):
        return ""
    plugin = Path(spec.origin).parent / "Qt/plugins/platforms/libqxcb.so"
    try:
        return subprocess.run(["ldd", plugin], capture_output=True, text=True).stdout
    except OSError:
        return ""
