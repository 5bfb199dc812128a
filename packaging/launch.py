"""Starts the bundled program, and keeps the bundle's libraries from the programs that it runs."""

import os
import sys

from deskfind.__main__ import main

# PyInstaller points these at the bundle, where Tesseract or a PDF viewer would then find the
# wrong libraries. This process has no more need of them: the loader has read its path, and Qt
# finds its plug-ins beside itself.
for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
    os.environ.pop(name, None)
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
# Our own children must then set up their paths afresh.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

main()
