"""Finds the icons and the help page, in an installed package or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_FOLDERS = (_PACKAGE / "resources", _PACKAGE.parent / "resources", _PACKAGE.parent / "docs")


def resource(name: str) -> Path:
    """The path of a file that the package carries in its `resources` folder."""
    paths = [folder / name for folder in _FOLDERS]
    return next(filter(Path.exists, paths), paths[0])
