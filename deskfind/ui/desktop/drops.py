"""Takes files and folders that are dragged onto a window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent


def dropped_paths(event: QDropEvent) -> list[str]:
    """The local paths in a drag, unless it is one of our own hits on its way out."""
    from deskfind.ui.desktop.opening import path_of

    urls = [] if event.source() else event.mimeData().urls()
    paths = [path_of(url) for url in urls if url.isLocalFile()]
    if paths:
        # Accepting a move would have the other application delete them.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
    return paths
