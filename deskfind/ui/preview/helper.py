"""Talks to the drawing process, so that no file can crash or hang the window."""

import pickle
import subprocess
import threading
from typing import Any

from deskfind import processes
from deskfind.errors import DeskfindError
from deskfind.search.records import Hit
from deskfind.storage.home import Home
from deskfind.ui.language import tr
from deskfind.ui.preview.drawing import Copy, Draw

_COPY_SECONDS = 600


class Helper:
    """Starts its process when it needs one. Only `abandon` may be called from a second thread."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._child: subprocess.Popen[bytes] | None = None

    def ask(self, request: Draw | Copy) -> Any:
        """Waits for the answer. Raises DeskfindError if there is none in time."""
        if self._child is None or self._child.poll() is not None:
            self.close()
            self._child = processes.spawn("ui.preview.drawing")
        child = self._child
        assert child.stdin and child.stdout
        watchdog = threading.Timer(self._patience, child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump(request, child.stdin)
            child.stdin.flush()
            answer = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise DeskfindError(tr("Reading it took too long, or failed.")) from None
        finally:
            watchdog.cancel()
        if isinstance(answer, DeskfindError):
            raise answer
        return answer

    def abandon(self) -> None:
        """Ends the process in the middle of its work."""
        if child := self._child:
            child.kill()

    def close(self) -> None:
        """Ends the process, and with it the memory and the open file that it holds."""
        child, self._child = self._child, None
        if child and child.stdout:
            processes.end(child)
            child.stdout.close()


def temporary_copy(home: Home, hit: Hit) -> str:
    """The path of a read-only copy of a member."""
    helper = Helper(_COPY_SECONDS)
    try:
        return str(helper.ask(Copy(home.folder, hit)))
    finally:
        helper.close()
