"""Draws the application's icon as a PNG file."""

from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SOURCE = Path(__file__).resolve().parents[1] / "resources/deskfind.svg"


def draw(path: Path, size: int) -> None:
    """`size` is the width and the height, in pixels."""
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    if not image.save(str(path)):
        raise OSError(f"{path} could not be written.")
