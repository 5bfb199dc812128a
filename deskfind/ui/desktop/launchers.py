"""Adds deskfind to the application menu and to login, and removes it again."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from deskfind.storage.home import Home
from deskfind.ui.resources import resource

AT_LOGIN = "--at-login"
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK);"
    "$link.TargetPath = $env:TARGET; $link.Arguments = $env:ARGUMENTS; $link.Save()"
)


class Launcher:
    """One entry of the user's own, in the application menu or else among the login items."""

    def __init__(self, home: Home, *, at_login: bool) -> None:
        self._home, self._at_login = home, at_login
        where = QStandardPaths.StandardLocation
        menu = Path(QStandardPaths.writableLocation(where.ApplicationsLocation))
        if sys.platform == "win32":
            self.path = (menu / "Startup" if at_login else menu) / "deskfind.lnk"
        elif sys.platform == "darwin":
            name = (
                "Library/LaunchAgents/deskfind.plist" if at_login else "Applications/deskfind.app"
            )
            self.path = Path.home() / name
        else:
            login = Path(QStandardPaths.writableLocation(where.GenericConfigLocation), "autostart")
            self.path = (login if at_login else menu) / "deskfind.desktop"

    def set_present(self, present: bool) -> None:
        """Adds or removes the entry."""
        if not present and self.path.is_dir():
            shutil.rmtree(self.path)
        elif not present:
            self.path.unlink(missing_ok=True)
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            writers = {"win32": self._write_shortcut, "darwin": self._write_for_macos}
            writers.get(sys.platform, self._write_desktop_entry)()

    def _command(self) -> list[str]:
        command = [sys.executable]
        if not getattr(sys, "frozen", False):
            command += ["-P", "-m", "deskfind"]
        if self._home.folder and sys.platform != "win32":
            command = ["/usr/bin/env", f"DESKFIND_HOME={self._home.folder}", *command]
        return [*command, "--child", "ui.app", AT_LOGIN] if self._at_login else command

    def _write_desktop_entry(self) -> None:
        lines = (
            "[Desktop Entry]",
            "Type=Application",
            "Name=deskfind",
            "Comment=Search your files",
            f"Exec={' '.join(map(_exec_argument, self._command()))}",
            f"Icon={resource('deskfind.svg')}",
            "Categories=Utility;FileTools;",
            "StartupWMClass=deskfind",
        )
        self.path.write_bytes(os.fsencode("\n".join(lines) + "\n"))

    def _write_for_macos(self) -> None:
        if self._at_login:
            agent = {"Label": "deskfind", "ProgramArguments": self._command(), "RunAtLoad": True}
            self.path.write_bytes(plistlib.dumps(agent))
            return
        script = self.path / "Contents/MacOS/deskfind"
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f"#!/bin/sh\nexec {shlex.join(self._command())}\n", encoding="utf-8")
        script.chmod(0o755)
        about = {"CFBundleName": "deskfind", "CFBundleExecutable": "deskfind"}
        (self.path / "Contents/Info.plist").write_bytes(plistlib.dumps(about))

    def _write_shortcut(self) -> None:
        program, *arguments = self._command()
        values = {
            "LINK": str(self.path),
            "TARGET": re.sub(r"python\.exe$", "pythonw.exe", program),
            "ARGUMENTS": subprocess.list2cmdline(arguments),
        }
        subprocess.run(
            ["powershell", "-NoProfile", "-WindowStyle", "Hidden", "-Command", _MAKE_SHORTCUT],
            env=os.environ | values,
            capture_output=True,
            check=True,
        )


def _exec_argument(argument: str) -> str:
    """Quoted for a desktop entry, which is unescaped twice."""
    if re.fullmatch(r"[\w./=-]+", argument):
        return argument
    quoted = re.sub(r'(["`$\\])', r"\\\1", argument)
    return '"{}"'.format(quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n"))
