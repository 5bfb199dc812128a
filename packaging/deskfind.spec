"""PyInstaller's recipe for dist/deskfind/ on Linux and Windows, and deskfind.app on macOS."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(HERE), str(ROOT)]

import icon
import notices
import trimming

from deskfind import __version__

analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT)],
    # Commands, readers and child processes are all imported by name.
    hiddenimports=collect_submodules("deskfind", on_error="raise"),
    datas=[
        (str(ROOT / "resources"), "deskfind/resources"),
        (str(ROOT / "docs/query-language.md"), "deskfind/resources"),
    ],
    excludes=trimming.UNUSED_MODULES,
)
files = trimming.needed(analysis.binaries + analysis.datas)
modules = PYZ(analysis.pure)

picture = Path(workpath, "deskfind.png")
icon.draw(picture, 1024)


def program(name, console):
    return EXE(
        modules,
        analysis.scripts,
        name=name,
        console=console,
        exclude_binaries=True,
        icon=None if sys.platform == "linux" else str(picture),
    )


# Windows and macOS need one program for the desktop and another for the terminal.
programs = [program("deskfind", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("deskfind-window", console=False))

legal = Path(workpath, notices.NAME)
legal.write_text(notices.text([*analysis.pure, *files]), encoding="utf-8")
folder = COLLECT(*programs, files, [(notices.NAME, str(legal), "DATA")], name="deskfind")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="deskfind.app",
        icon=str(picture),
        version=__version__,
        info_plist={"CFBundleExecutable": "deskfind-window", "LSBackgroundOnly": False},
    )
