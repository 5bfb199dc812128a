"""Keeps to one window for each home."""

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile
from xxhash import xxh3_64_hexdigest

from deskfind.storage.home import Home

# Only the lock is needed before the window is up, so the sockets are imported later.
if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer

_PATIENCE = 10.0
_TOKEN = "XDG_ACTIVATION_TOKEN"
"""On Wayland, the launcher's leave to take the focus. It is passed on to the open window."""


class Instance:
    """The lock decides which process has the window, and a socket reaches that process."""

    def __init__(self, home: Home) -> None:
        self._name = f"deskfind-{xxh3_64_hexdigest(os.fsencode(home.config))}"
        self._lock = QLockFile(str(home.data / "window.lock"))
        self._lock.setStaleLockTime(0)
        self._server: QLocalServer | None = None

    def claim(self) -> bool:
        """True if this process is to open the window; otherwise the open one has been told."""
        deadline = time.monotonic() + _PATIENCE
        while not self._lock.tryLock(0):
            if self._call():
                return False
            # A disk that is full or read-only must not keep the window from opening.
            is_held = self._lock.error() == QLockFile.LockError.LockFailedError
            if not is_held or time.monotonic() > deadline:
                break
            time.sleep(0.05)  # The other process is starting, or leaving.
        return True

    def listen(self, summon: Callable[[], object]) -> None:
        """Calls `summon` each time that deskfind is run again."""
        from PySide6.QtNetwork import QLocalServer

        def answer() -> None:
            def read() -> None:
                if token := bytes(line.readAll().data()).strip():
                    os.environ[_TOKEN] = os.fsdecode(token)
                summon()

            line = server.nextPendingConnection()
            line.readyRead.connect(read)
            line.disconnected.connect(line.deleteLater)

        self._server = server = QLocalServer()
        server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        server.newConnection.connect(answer)
        QLocalServer.removeServer(self._name)
        server.listen(self._name)

    def release(self) -> None:
        """Lets the next process open a window."""
        if self._server:
            self._server.close()
        self._lock.unlock()

    def _call(self) -> bool:
        from PySide6.QtNetwork import QLocalSocket

        line = QLocalSocket()
        line.connectToServer(self._name)
        if not line.waitForConnected(1000):
            return False
        line.write(os.fsencode(os.environ.get(_TOKEN, "")) + b"\n")
        line.waitForBytesWritten(1000)
        line.close()
        return True
