"""Starts deskfind's own child processes, in a way that needs no `__main__` guard."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

_WORKER_ENVIRONMENT = {
    # glibc would give each large array back to the system, and pay in page faults for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}
_PR_SET_PDEATHSIG = 1


def spawn(
    module: str, arguments: Sequence[str] = (), *, answers: bool = True
) -> subprocess.Popen[bytes]:
    """Runs `main(arguments)` of a deskfind module, with a pipe for its input.

    The child should end when its input does, as that also happens when the parent is killed.
    One that `answers` jobs has a pipe for its output too, and keeps the memory that it frees.
    """
    command = [sys.executable]
    environment = {**os.environ, **(_WORKER_ENVIRONMENT if answers else {})}
    if not getattr(sys, "frozen", False):
        # -P keeps the working folder, which may hold anyone's scripts, off the import path.
        command += ["-P", "-m", "deskfind"]
        environment["PYTHONPATH"] = os.pathsep.join(filter(os.path.isabs, sys.path))
    # In a group of its own, a child gets no Ctrl+C from the terminal; its parent ends it.
    options: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        options = {"creationflags": subprocess.CREATE_NO_WINDOW}
    return subprocess.Popen(
        [*command, "--child", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE if answers else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        **options,
    )


def end(child: subprocess.Popen[bytes], patience: float = 0) -> None:
    """Closes a child's input, gives it some seconds to leave, kills it, and collects it."""
    assert child.stdin
    try:
        child.stdin.close()
        child.wait(patience)
    except (OSError, subprocess.TimeoutExpired):
        child.kill()
    child.wait()


def when_input_ends(action: Callable[[], object]) -> None:
    """Calls `action` from another thread once the parent has closed our input, or died."""

    def wait() -> None:
        while os.read(0, 1024):
            pass
        action()

    threading.Thread(target=wait, daemon=True).start()


def die_with_parent() -> None:
    """On Linux, has the kernel kill this process with its parent, even inside stuck C code."""
    if sys.platform == "linux":
        import ctypes
        import signal

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
