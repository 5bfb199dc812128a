"""Keeps to one window for each home, and ends it cleanly on a signal."""

import os
import signal
import socket
import time
from collections.abc import Callable

from PySide6.QtCore import QLockFile, QObject, QSocketNotifier, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from xxhash import xxh3_64_hexdigest

from deskfind.storage.home import Home

_PATIENCE = 10.0
_TOKEN = "XDG_ACTIVATION_TOKEN"
"""On Wayland, the launcher's leave to take the focus. It is passed on to the open window."""


class Instance(QObject):
    """The lock decides which process has the window, and the socket reaches that process."""

    summoned = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._name = f"deskfind-{xxh3_64_hexdigest(os.fsencode(home.config))}"
        self._lock = QLockFile(str(home.data / "window.lock"))
        self._lock.setStaleLockTime(0)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """True if this process is to open the window; otherwise the open one has been raised."""
        deadline = time.monotonic() + _PATIENCE
        while not self._lock.tryLock(0):
            if self._summon():
                return False
            # A disk that is full or read-only must not keep the window from opening.
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break
            if time.monotonic() > deadline:
                break
            time.sleep(0.05)  # The other process is starting, or leaving.
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def release(self) -> None:
        """Lets the next process open a window."""
        self._server.close()
        self._lock.unlock()

    def _summon(self) -> bool:
        line = QLocalSocket()
        line.connectToServer(self._name)
        if not line.waitForConnected(1000):
            return False
        line.write(os.fsencode(os.environ.get(_TOKEN, "")) + b"\n")
        line.waitForBytesWritten(1000)
        line.close()
        return True

    def _answer(self) -> None:
        line = self._server.nextPendingConnection()

        def read() -> None:
            if token := bytes(line.readAll().data()).strip():
                os.environ[_TOKEN] = os.fsdecode(token)
            self.summoned.emit()

        line.readyRead.connect(read)
        line.disconnected.connect(line.deleteLater)


class Signals(QSocketNotifier):
    """Python sees a signal only while it runs, so a socket wakes it from Qt's event loop."""

    def __init__(self, leave: Callable[[], object]) -> None:
        self._reader, self._writer = socket.socketpair()
        super().__init__(self._reader.fileno(), QSocketNotifier.Type.Read)
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        self.activated.connect(lambda: self._reader.recv(64) and leave())

    def close(self) -> None:
        """Stops listening."""
        self.setEnabled(False)
        signal.set_wakeup_fd(-1)
        self._reader.close()
        self._writer.close()
