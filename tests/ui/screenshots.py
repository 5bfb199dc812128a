"""Remakes the pictures in docs/images from real files.

    python -m tests.ui.screenshots FOLDER...

The searches suit the benchmark's Docs and PDFs corpora. No screen is needed.
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from deskfind import Library
from deskfind.storage.searches import SavedSearch
from deskfind.ui.look import theme
from tests.ui.driver import Driver, until

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"


def save(user, name):
    user.settle()
    user.frame.grab().save(str(IMAGES / f"{name}.png"), quality=0)  # For PNG, the most compressed.


def take(app, user):
    user.search("garbage collection reference cycles ")
    why = user.page("why").list
    user.click_block(why, "garbage:")
    why.scrollToTop()
    save(user, "window")

    user.search("linear regression ")
    user.click_block(user.window.filters.list, "PDF")
    user.page("preview")
    save(user, "preview")

    theme.apply(app, theme.DARK)
    user.click("Remove PDF")
    user.search('(rebase OR merge) "conflict markers" -svn')
    user.press("Shift+Down")
    user.click("Tune")
    save(user, "compare")


def main(folders):
    if not folders:
        sys.exit(__doc__)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    app = QApplication([])
    theme.follow_system(app)
    theme.apply(app, theme.LIGHT)
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        library.configure(ocr="none")
        for folder in folders:
            library.add_folder(folder)
        library.update()
        library.searches.save(SavedSearch("Manuals", "", (("type", "pdf"),), "size"))
        user = Driver(library, (1240, 800))
        indexing = user.window.indexing
        until(lambda: indexing.progress.writer and indexing.progress.phase == "idle", 120)
        take(app, user)
        user.close()


if __name__ == "__main__":
    main(sys.argv[1:])
