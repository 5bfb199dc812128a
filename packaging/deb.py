"""Wraps the bundle in dist/deskfind/ as a Debian package."""

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path
from string import Template

import icon
import notices

from deskfind import __version__

_LINUX = Path(__file__).resolve().with_name("linux")
_DIST = _LINUX.parents[1] / "dist"
_ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)


def main() -> None:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        _lay_out(root)
        control = Template((_LINUX / "control").read_text()).substitute(
            version=__version__,
            architecture=architecture,
            kilobytes=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
            # The bundle holds this machine's Python, which needs a C library as new as this one.
            glibc=platform.libc_ver()[1],
        )
        _made_room_for(root / "DEBIAN/control").write_text(control)
        # Whatever the builder's umask was, every user must be able to run the program.
        subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)
        options = ("--root-owner-group", "-Zzstd", "-z12")  # The default, xz, takes minutes.
        subprocess.run(["dpkg-deb", *options, "--build", root, _DIST], check=True)


def _lay_out(root: Path) -> None:
    share, bundle = root / "usr/share", root / "usr/lib/deskfind"
    shutil.copytree(_DIST / "deskfind", bundle, symlinks=True)
    _made_room_for(root / "usr/bin/deskfind").symlink_to("../lib/deskfind/deskfind")
    copies = {
        "applications/deskfind.desktop": _LINUX / "deskfind.desktop",
        "doc/deskfind/copyright": bundle / "_internal" / notices.NAME,
        "icons/hicolor/scalable/apps/deskfind.svg": icon.SOURCE,
        **{f"metainfo/{path.name}": path for path in _LINUX.glob("*.metainfo.xml")},
    }
    for name, source in copies.items():
        shutil.copyfile(source, _made_room_for(share / name))
    for size in _ICON_SIZES:
        icon.draw(_made_room_for(share / f"icons/hicolor/{size}x{size}/apps/deskfind.png"), size)


def _made_room_for(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


if __name__ == "__main__":
    main()
